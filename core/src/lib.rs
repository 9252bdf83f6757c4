//! The MCP endpoint, the bridge to Studio, and the tools between them.
