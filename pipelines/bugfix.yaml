# A fix: a reproduction takes the place of the plan.
stages:
  - { name: manifest, role: human, artifact: manifest.yaml, gate: human_approval }
  - { name: research, role: researcher, artifact: research.md }
  - { name: reproduce, role: test-writer, artifact: reproduction-report.md }
  - { name: patch, role: executor, artifact: implementation-report.md }
  - { name: verify, role: verifier, artifact: verifier-report.md }
  - { name: drift-detect, role: drift-detector, artifact: drift-report.md }
  - { name: critique, role: critic, artifact: critic-report.md }
  - { name: manager, role: manager, gate: human_approval, auto_promote_aware: true }
