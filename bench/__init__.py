"""Times Ordo beside its peers. Run `python -m bench --help` from the repository root, or see `gpu.sh` for a GPU.

| Module     | Its job                                                     |
|------------|-------------------------------------------------------------|
| `machine`  | Pins the process, and says what it runs on.                 |
| `flags`    | Parses the values of flags.                                 |
| `data`     | Draws sequences and values.                                 |
| `library`  | What every contestant implements.                           |
| `peers`    | NumPy, JAX, PyTorch and MLX.                                |
| `process`  | Builds a Go worker, starts it and talks to it.              |
| `goworker` | Ordo and Go's `slices`, through the program in `worker/`.   |
| `measure`  | Interleaves the contestants of one cell. It names no op.    |
| `results`  | A cell's figures, and the targets that they are held to.    |
| `search`   | The workloads of SearchSorted, and the loop over its cells. |
| `ops`      | Every other op: a table of them, and their workloads.       |
| `report`   | Progress lines, the Markdown summary and JSON.              |
| `plot`     | The figure that the docs show.                              |
| `gpu`      | The benchmark on a GPU, which shares the modules above.     |
"""
