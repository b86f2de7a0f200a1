# For any agent, with no plugin: a goal and the paths that it may change.
stages:
  - { name: manifest, role: human, artifact: manifest.yaml, gate: human_approval }
  - { name: manager, role: manager, gate: human_approval }
