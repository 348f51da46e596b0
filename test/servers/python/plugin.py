import decoys

with decoys.registry_lock:  # stuck: lazy_import
    NAME = "plugin"
