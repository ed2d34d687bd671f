"""The benchmark of every op but SearchSorted.

| Module        | Its job                                                  |
|---------------|----------------------------------------------------------|
| `inputs`      | Draws operands.                                          |
| `layouts`     | Makes a view of one.                                     |
| `op`          | What the table says of an op, and the checks of answers. |
| `table`       | A line for each op.                                      |
| `contestants` | Ordo, through the program in `opworker/`, and the peers. |
| `workloads`   | The sizes, the rivals and the targets.                   |
| `plan`        | Chooses the cells that a run measures.                   |
| `cell`        | Measures one of them.                                    |

To add an op, give it a line in `table.py` and one in `internal/catalog/catalog.go`. It then runs beside NumPy in
the workload `other`, until a workload with a target names it, and in the sweeps.
"""
