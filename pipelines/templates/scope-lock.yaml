# The rung of the release plan that this run works on, in the plan's own words.
current_rung: $current_rung
canonical_source: $canonical_source
rung_title: $rung_title
proves: $proves
required_modules: []
scope_bullets: $scope_bullets
exit_criteria: $exit_criteria
# Features of later rungs. No changed path, commit subject or pull request title may name one.
forbidden_feature_terms_without_replan: []
