"""The dialect's runtime."""
