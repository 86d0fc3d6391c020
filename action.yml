name: aided
description: Gates a release on a study, or audits a grid, and writes the job summary. Only PASS succeeds.
inputs:
  command:
    description: gate or audit
    default: gate
  files:
    description: The files of the study, one on each line, or the grid to audit
  policy:
    description: The policy of a gate. A sealed study needs none.
  flags:
    description: Further flags, one on each line, such as --junit=gate.xml
outputs:
  status:
    description: The exit status, which is 0 for PASS, 1 for FAIL, 3 for INSUFFICIENT_EVIDENCE and 4 for MANUAL_REVIEW
    value: ${{ steps.run.outputs.status }}
runs:
  using: composite
  steps:
    - id: run
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/scripts/github-action"
      env:
        GH_TOKEN: ${{ github.token }}
        AIDED_REPOSITORY: ${{ github.action_repository }}
        AIDED_REF: ${{ github.action_ref }}
        AIDED_COMMAND: ${{ inputs.command }}
        AIDED_FILES: ${{ inputs.files }}
        AIDED_POLICY: ${{ inputs.policy }}
        AIDED_FLAGS: ${{ inputs.flags }}
