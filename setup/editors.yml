# The editors that the tests drive the language server with. code-server is VS Code in a browser.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - code-server=4.114.0
  - nvim=0.12.2
