// Workgroup scan without subgroups, in two barriers: sixteen threads each rake one row of a 16 x 16 grid.

const GPU_SCAN_SIDE = 16u;
// One spare cell a row puts the raking threads on different memory banks.
const GPU_SCAN_PITCH = GPU_SCAN_SIDE + 1u;

var<workgroup> gpu_scan_cells: array<GpuScanValue, GPU_SCAN_SIDE * GPU_SCAN_PITCH>;
var<workgroup> gpu_scan_rows: array<GpuScanValue, GPU_SCAN_SIDE>;

fn gpu_scan_exclusive(thread: u32, value: GpuScanValue) -> GpuScanSums {
    let own_row = thread / GPU_SCAN_SIDE;
    gpu_scan_cells[thread + own_row] = value;
    workgroupBarrier();
    if thread < GPU_SCAN_SIDE {
        var running = gpu_scan_identity();
        for (var column = 0u; column < GPU_SCAN_SIDE; column++) { // unrolled
            let cell = gpu_scan_cells[thread * GPU_SCAN_PITCH + column];
            gpu_scan_cells[thread * GPU_SCAN_PITCH + column] = running;
            running = gpu_scan_combine(running, cell);
        }
        gpu_scan_rows[thread] = running;
    }
    workgroupBarrier();
    var sums = GpuScanSums(gpu_scan_identity(), gpu_scan_identity());
    for (var row = 0u; row < GPU_SCAN_SIDE; row++) { // unrolled
        sums.before = select(sums.before, sums.total, row == own_row);
        sums.total = gpu_scan_combine(sums.total, gpu_scan_rows[row]);
    }
    sums.before = gpu_scan_combine(sums.before, gpu_scan_cells[thread + own_row]);
    return sums;
}
