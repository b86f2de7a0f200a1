pipeline_run:
  id: $id
  type: $type
  goal: $goal
  # Files, folders and globs, from the repository's root. The run's own folder needs no entry.
  allowed_paths: $allowed_paths
  # These win over allowed_paths.
  forbidden_paths: $forbidden_paths
