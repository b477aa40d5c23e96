name: Reknit
description: Run a test command. If it fails, give the cause and a proved patch. Nothing is pushed.

inputs:
  test:
    description: The test command, for `/bin/sh`.
    required: true
  model:
    description: Models to ask, cheapest first. Their keys go in `env`.
    default: none
  bug:
    description: A description of the bug, to guide the search.
    default: ""
  time-limit:
    description: Seconds to spend on a repair.
    default: ""
  working-directory:
    description: Where the command runs.
    default: .
  artifact:
    description: The name under which the patch is uploaded. Each job of a matrix needs its own.
    default: reknit-patch

outputs:
  verdict:
    description: "`healthy`, `suggested`, `left` or `unfixed`; `error` if Reknit could not run."
    value: ${{ steps.run.outputs.verdict }}
  patch:
    description: The path of a diff for `git apply`, or empty.
    value: ${{ steps.run.outputs.patch }}
  report:
    description: The path of the report, in Markdown.
    value: ${{ steps.run.outputs.report }}

runs:
  using: composite
  steps:
    # Reknit has a Python of its own, so the job's stays first on PATH.
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.12"
        update-environment: false
    - shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/reknit"
        "$RUNNER_TEMP/reknit/bin/pip" install --quiet --constraint "$GITHUB_ACTION_PATH/requirements.lock" "$GITHUB_ACTION_PATH"
    - id: run
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_TEST: ${{ inputs.test }}
        INPUT_MODEL: ${{ inputs.model }}
        INPUT_BUG: ${{ inputs.bug }}
        INPUT_TIME_LIMIT: ${{ inputs.time-limit }}
      run: '"$RUNNER_TEMP/reknit/bin/python" -P -m reknit.cli.action'
    - if: failure() && steps.run.outputs.patch != ''
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.artifact }}
        path: ${{ steps.run.outputs.patch }}
