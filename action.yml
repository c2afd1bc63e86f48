name: gxsmith review
description: Review Galaxy workflows against IWC's checklist, annotate their lines, and fill the job summary.
branding: {icon: check-square, color: blue}

inputs:
  pull-request:
    description: The pull request to read through GitHub. When it is empty, the checked-out files are reviewed.
    default: ${{ github.event.pull_request.html_url }}
  paths:
    description: Files or folders, one a line. For a pull request, they narrow which changed workflows are reviewed.
    default: .
  base:
    description: For checked-out files, the git ref that holds the earlier version.
    default: ""
  all:
    description: With "true", findings that were there before the change count too.
    default: "false"
  comment:
    description: With "true", the review is kept as one comment on the pull request. The token needs pull-requests write.
    default: "false"
  profile:
    description: iwc or iwc-lab. By default it is worked out from the submission.
    default: ""
  tool-shed:
    description: The Tool Shed to ask for tool definitions. When it is empty, only the cache and tool_dirs are read.
    default: ""
  test-result:
    description: A workflow-test-result.json, a folder of them, or Planemo's JSON report.
    default: ""
  answers:
    description: A file of answers to unverified judgement items.
    default: ""
  sarif-file:
    description: Where to write SARIF as well.
    default: ""
  fail-on-required:
    description: With "false", required fixes do not fail the step.
    default: "true"
  token:
    description: A token that can read the repository's contents, pull requests, checks and statuses.
    default: ${{ github.token }}

outputs:
  required-fixes:
    description: Whether any review has a required fix, as "true" or "false".
    value: ${{ steps.review.outputs.required-fixes }}
  review-file:
    description: The path of the whole review, in Markdown.
    value: ${{ steps.review.outputs.review-file }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.12"
        update-environment: false

    - id: install
      name: Install gxsmith
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      # -I keeps Python from importing a module of the checkout, which may be a stranger's.
      # setup-python leaves the job's environment alone, so each step says where libpython is.
      run: |
        export LD_LIBRARY_PATH="${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        "$PYTHON" -I -m venv "$RUNNER_TEMP/gxsmith"
        "$RUNNER_TEMP/gxsmith/bin/python" -I -m pip install --quiet "$GITHUB_ACTION_PATH"

    - id: review
      name: Review
      shell: bash
      env:
        ALL: ${{ inputs.all }}
        COMMENT: ${{ inputs.comment }}
        PULL_REQUEST: ${{ inputs.pull-request }}
        PATHS: ${{ inputs.paths }}
        BASE: ${{ inputs.base }}
        PROFILE: ${{ inputs.profile }}
        TOOL_SHED: ${{ inputs.tool-shed }}
        TEST_RESULT: ${{ inputs.test-result }}
        ANSWERS: ${{ inputs.answers }}
        SARIF_FILE: ${{ inputs.sarif-file }}
        FAIL_ON_REQUIRED: ${{ inputs.fail-on-required }}
        GITHUB_TOKEN: ${{ inputs.token }}
      run: |
        python="$(readlink -f "$RUNNER_TEMP/gxsmith/bin/python")"
        export LD_LIBRARY_PATH="${python%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        review="$(mktemp -d "$RUNNER_TEMP/review.XXXXXX")/galaxy-workflow-review.md"
        arguments=(--format github "--also=markdown=$review")
        [ -z "$PULL_REQUEST" ] || arguments+=("--pr=$PULL_REQUEST")
        [ -z "$BASE" ] || [ -n "$PULL_REQUEST" ] || arguments+=("--base=$BASE")
        [ "$ALL" != true ] || arguments+=(--all)
        [ "$COMMENT" != true ] || arguments+=("--also=comment=$review.comment.md")
        [ -z "$PROFILE" ] || arguments+=("--profile=$PROFILE")
        [ -z "$TOOL_SHED" ] || arguments+=("--tool-shed=$TOOL_SHED")
        [ -z "$TEST_RESULT" ] || arguments+=("--test-result=$TEST_RESULT")
        [ -z "$ANSWERS" ] || arguments+=("--answers=$ANSWERS")
        [ -z "$SARIF_FILE" ] || arguments+=("--also=sarif=$SARIF_FILE")
        arguments+=(--)
        while IFS= read -r path; do
          [ -z "$path" ] || arguments+=("$path")
        done <<< "$PATHS"

        status=0
        "$RUNNER_TEMP/gxsmith/bin/gxsmith" review "${arguments[@]}" || status=$?
        if [ "$status" -gt 1 ] || [ ! -f "$review" ]; then
          exit 2
        fi

        # GitHub drops a summary of more than 1 MiB.
        if [ "$(wc -c < "$review")" -le 1000000 ]; then
          cat "$review"
        else
          head -c 1000000 "$review" | LC_ALL=C sed '$d'
          printf '\n\nThe summary ends here. The output "review-file" names the whole review.\n'
        fi >> "$GITHUB_STEP_SUMMARY"
        if [ "$COMMENT" = true ] && [ -n "$PULL_REQUEST" ]; then
          "$RUNNER_TEMP/gxsmith/bin/gxsmith" comment "--pr=$PULL_REQUEST" -- "$review.comment.md" ||
            echo "::warning title=gxsmith review::The comment was not written. It needs the permission pull-requests: write, which a fork's request lacks. The review is in the job summary."
        fi
        required=false
        [ "$status" -eq 0 ] || required=true
        printf 'required-fixes=%s\nreview-file=%s\n' "$required" "$review" >> "$GITHUB_OUTPUT"
        [ "$FAIL_ON_REQUIRED" = false ] || exit "$status"
