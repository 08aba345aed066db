"""What the output of test runners, compilers and linters says."""
