"""The two tables of Sato's paper: error in % on subsets 2 to 5, by the paper's names."""

TABLES: dict[str, dict[str, tuple[float, ...]]] = {
    "Table 1, pattern recognition": {
        "NN-1": (5.1, 50.8, 81.2, 85.2),
        "NN-2": (0, 7.6, 56.5, 77.2),
        "EF-1": (25.4, 72.9, 84.8, 86.2),
        "EF-2": (7.6, 47.5, 73.2, 78.8),
        "FLD-1": (4.2, 37.3, 71.7, 85.7),
        "FLD-2": (0, 13.6, 60.9, 88.9),
        "SVM-1": (2.5, 22.9, 75.4, 87.3),
        "SVM-2": (0, 0, 36.2, 88.4),
    },
    "Table 2, image synthesis": {
        "IS": (0, 0, 5.1, 36.0),
        "PA-LS": (0, 0, 2.9, 29.1),
        "PA-RANSAC": (0, 0, 0.7, 20.6),
    },
}
SERVED_AS = {"SVM-2": "svm", "PA-RANSAC": "pa_ransac"}

ERRORS = {
    SERVED_AS.get(name, name): dict(enumerate(row, 2))
    for table in TABLES.values()
    for name, row in table.items()
}
"""By method and subset."""
