"""A book as the engine sees it: tokens, plain forms, spans and what is known of each word."""
