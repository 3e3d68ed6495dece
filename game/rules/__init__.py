"""State changes and queries shared by systems, actions and effects. No rule tests for a
content id.
"""
