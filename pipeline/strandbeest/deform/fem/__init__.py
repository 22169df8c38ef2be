"""Meshes, elements, material laws and solvers. Masses are in tonnes, which go with mm, N and s."""
