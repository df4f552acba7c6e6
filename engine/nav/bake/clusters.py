"""Grouping points that lie together, so that one place makes one row of a report."""

import numpy as np
import scipy

from engine.arrays import Array


def clusters(points: Array, spacing: float) -> list[Array]:
    """The indices of each group of points that lie in touching cubes of that size."""
    if not len(points):
        return []
    cubes, cube_of = np.unique(np.floor(points / spacing), axis=0, return_inverse=True)
    pairs = scipy.spatial.KDTree(cubes).query_pairs(1, p=np.inf, output_type="ndarray")
    touching = scipy.sparse.coo_array((np.ones(len(pairs)), tuple(pairs.T)), shape=(len(cubes), len(cubes)))
    labels = scipy.sparse.csgraph.connected_components(touching, directed=False)[1][cube_of]
    order = np.argsort(labels, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(labels[order])) + 1)
