# Checks inside the scenarios we run that cannot apply to Studlink. One that starts to pass fails the run.
server:
  # They call a fixture tool that demands a client capability; no tool of ours does.
  - server-stateless:sep-2575-server-rejects-undeclared-capability
  - server-stateless:sep-2575-missing-capability-http-400
