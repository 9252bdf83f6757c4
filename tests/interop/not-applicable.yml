# Checks inside the scenarios we run that cannot apply to Studlink. One that starts to pass fails the run.
server:
  # They call a fixture tool that demands a client capability; no tool of ours does.
  - server-stateless:sep-2575-server-rejects-undeclared-capability
  - server-stateless:sep-2575-missing-capability-http-400
  # These call fixture tools that elicit and log; no tool of ours does either.
  - server-stateless:sep-2575-http-server-no-independent-requests-on-stream
  - server-stateless:sep-2575-server-no-log-without-loglevel
  # Studlink offers no prompts.
  - caching:sep-2549-prompts-list-caching-hints
  # It sends a localhost Origin. Studlink refuses every Origin, so that no web page can call it,
  # not even one served from this machine.
  - dns-rebinding-protection:localhost-host-valid-accepted
