"""Where candidates come from. A source is a module with one function; none of them judges.

    def propose(request: Request) -> Proposals

Their order does not matter. What several of them need is worked out once, by the `Request`.
"""
