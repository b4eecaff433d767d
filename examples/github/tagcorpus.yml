# Copy to .github/workflows/. It expects `store` and `tagger` in tagcorpus.toml, and a first baseline in the
# store: run the corpus once yourself, then `tagcorpus report FILE --accept`.
name: Golden corpus

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

# One run of a branch at a time, so that an older baseline never replaces a newer one.
concurrency:
  group: corpus-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  corpus:
    # A pull request from a fork or from Dependabot gets no secrets, so it cannot read the store.
    if: >-
      github.event_name == 'push'
      || (github.event.pull_request.head.repo.full_name == github.repository && github.actor != 'dependabot[bot]')
    runs-on: ubuntu-latest
    timeout-minutes: 60
    env:
      # For Cloudflare R2, https://<account id>.r2.cloudflarestorage.com. For S3, set AWS_DEFAULT_REGION instead.
      AWS_ENDPOINT_URL_S3: ${{ vars.CORPUS_ENDPOINT }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"

      - name: Install your tagger and tagcorpus
        run: pip install -r requirements.txt

      - name: Fetch the baseline and run the corpus
        env:
          AWS_ACCESS_KEY_ID: ${{ secrets.CORPUS_READ_KEY_ID }}
          AWS_SECRET_ACCESS_KEY: ${{ secrets.CORPUS_READ_SECRET }}
        # Leave out --redact if all who can read this repository may see the documents. The annotations and
        # the summary then give reasons, and the HTML report shows the pages.
        # Any new fault fails the build. For a learned tagger, add --gate quality --tolerance 0.005.
        run: tagcorpus run --baseline store --redact --label "build $GITHUB_RUN_NUMBER" --report run.json --format github

      - name: Write the job summary and the HTML report
        if: ${{ !cancelled() && hashFiles('run.json') != '' }}
        # Exit code 1 only repeats that the run failed.
        run: |
          tagcorpus report run.json --format markdown >> "$GITHUB_STEP_SUMMARY" || test $? = 1
          tagcorpus report run.json --format html -o report.html || test $? = 1

      - name: Chart the accepted runs
        if: ${{ !cancelled() }}
        env:
          AWS_ACCESS_KEY_ID: ${{ secrets.CORPUS_READ_KEY_ID }}
          AWS_SECRET_ACCESS_KEY: ${{ secrets.CORPUS_READ_SECRET }}
        run: tagcorpus trend --format html -o trend.html

      - name: Upload the reports
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: corpus-report
          path: |
            run.json
            report.html
            trend.html

      - name: Make a green run of main the baseline
        # This also puts the run's outputs in the store, to be scored again when a spec or tagcorpus changes.
        if: github.event_name == 'push'
        env:
          AWS_ACCESS_KEY_ID: ${{ secrets.CORPUS_WRITE_KEY_ID }}
          AWS_SECRET_ACCESS_KEY: ${{ secrets.CORPUS_WRITE_SECRET }}
        run: tagcorpus report run.json --accept
