from proofer.project.storage.store import is_store as is_store
