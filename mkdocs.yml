# mkdocs build --strict, or mkdocs serve. Neither the build nor the site needs the network.
site_name: svmref
site_description: Certified answers to test SVM, kernel and perceptron implementations against
use_directory_urls: false
hooks: [tools/site_hooks.py]
extra_css: [site.css]

theme:
  name: material
  font: false
  features: [content.code.copy, navigation.footer, navigation.sections]

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

markdown_extensions:
  - md_in_html
  - tables
  - toc: {permalink: true}
  - pymdownx.highlight: {line_spans: L}
  - pymdownx.superfences

nav:
  - Home: index.md
  - For engineers:
      - Test from Python: test-python.md
      - Test an estimator: test-an-estimator.md
      - Check a trained model: check-a-model.md
      - Solve a problem: solve.md
      - Regression, one-class and ν: family.md
      - Verdicts and tolerances: verdicts.md
      - Pictures: plots.md
  - For maintainers:
      - Run the suite in CI: ci.md
      - Test any language: protocol.md
      - The cases: suite.md
      - Scoreboard: scoreboard.md
  - For teachers and students:
      - The course: course/README.md
      - course/1-separators.md
      - course/2-perceptron.md
      - course/3-kernels.md
      - course/4-maximum-margin.md
      - course/5-duality.md
      - course/6-online-to-batch.md
      - course/7-margin-bounds.md
      - course/8-text.md
      - course/9-finding-a-bug.md
      - course/10-winnow-and-boosting.md
      - course/11-luckiness.md
      - course/solutions.md
      - Claims: claims.md
      - Errata: errata.md
  - Why to trust it:
      - Proved, certified, tested: trust.md
      - The proofs: repository/proofs/README.md
      - Rounding errors: rounding.md
      - Mutation testing: mutation.md
      - Architecture: architecture.md
  - Reference:
      - Commands: cli.md
      - API: api.md
      - File formats: formats.md
      - Limits: limits.md
      - Performance: performance.md
