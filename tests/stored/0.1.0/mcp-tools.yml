show:
  arguments: [workflow, step, outline]
  required: [workflow]
  result: [notes, more, inputs, steps, outputs]
summarize:
  arguments: [workflow, output]
  required: [workflow]
  result: [notes, more, written, validation, warnings, summary, starting_workflow]
validate:
  arguments: [paths]
  required: [paths]
  result: [notes, more, status, checked, failed, diagnostics, not_checked]
review:
  arguments: [paths, base, test_result, profile, answers, answer_form, markdown, output]
  required: [paths]
  result: [notes, more, written, reviews, findings, unverified, markdown, answer_form]
diff:
  arguments: [old, new, as_changeset]
  required: [old, new]
  result: [notes, more, verdict, changes, changeset]
changeset_schema:
  arguments: [kinds]
  required: []
  result: [notes, more, kinds, definitions]
update:
  arguments: [workflow, changeset, changeset_file, dry_run, release, output]
  required: [workflow]
  result: [notes, more, written, complete, dry_run, edits, tests, tests_need, release, patch]
apply:
  arguments: [workflow, changeset, changeset_file, output]
  required: [workflow]
  result: [notes, more, written, blocked, edits, draft, ledger]
plan:
  arguments: [workflow, changeset, changeset_file, output]
  required: [workflow]
  result: [notes, more, written, blocked_edits, unresolved, omissions, plan]
feedback_report:
  arguments: [ledgers, checkout, issues, decisions, redact, public, output]
  required: [ledgers]
  result: [notes, more, written, runs, clusters, run_review, issue_drafts]
audit:
  arguments: [job, run_dir, checkout, issues]
  required: [job, run_dir]
  result: [notes, more, failed, properties]
more:
  arguments: [cursor]
  required: [cursor]
  result: [notes, more, page]
