"""A Model Context Protocol server, so that an assistant can call gengine."""
