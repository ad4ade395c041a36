"""The sets that a library holds, whatever the seeds: by key, by name, or the chief ones."""
