pipeline_run:
  id: $id
  type: $type
  # At least 30 characters.
  goal: $goal
  # Files, folders and globs, from the repository's root. The run's own folder needs no entry.
  allowed_paths: $allowed_paths
  # These win over allowed_paths. Name some if a whole top-level folder is allowed.
  forbidden_paths: $forbidden_paths
  # What a reader might expect of this run, and will not get.
  non_goals:
    - TODO
  # The files and behaviour that the run adds.
  expected_outputs:
    - TODO
  # low, medium or high. A high risk always needs a person.
  risk: TODO
  rollback_plan: TODO
  # How a reviewer can tell that the goal is met, in at least 80 characters.
  definition_of_done: TODO
