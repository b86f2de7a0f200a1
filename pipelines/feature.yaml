# New behaviour: planned, written test first, then checked by three separate reports.
stages:
  - { name: manifest, role: human, artifact: manifest.yaml, gate: human_approval }
  - { name: research, role: researcher, artifact: research.md }
  - { name: plan, role: planner, artifact: plan.md, gate: human_approval }
  - { name: test-write, role: test-writer, artifact: failing-tests-report.md }
  - { name: execute, role: executor, artifact: implementation-report.md }
  - { name: verify, role: verifier, artifact: verifier-report.md }
  - { name: drift-detect, role: drift-detector, artifact: drift-report.md }
  - { name: critique, role: critic, artifact: critic-report.md }
  - { name: manager, role: manager, gate: human_approval, auto_promote_aware: true }
