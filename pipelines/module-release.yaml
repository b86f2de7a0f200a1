# A release: its machinery is audited and rehearsed before anything is published.
stages:
  - { name: manifest, role: human, artifact: manifest.yaml, gate: human_approval }
  - { name: phase0-results, role: preflight-auditor, artifact: phase0-report.md, gate: human_approval }
  - { name: rehearsal-ok, role: local-rehearsal, artifact: phase2-rehearsal.md, gate: human_approval }
  - { name: verify, role: verifier, artifact: verifier-report.md }
  - { name: drift-detect, role: drift-detector, artifact: drift-report.md }
  - { name: critique, role: critic, artifact: critic-report.md }
  - { name: release-ok, role: manager, gate: human_approval }
