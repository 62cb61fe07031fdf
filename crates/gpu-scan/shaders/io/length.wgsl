// The length: the smaller of the one given when recording and the one in the caller's buffer.

struct GpuScanByte {
    value: u32,
}

// Four windows on a table of 0 to 255, moved by dynamic offsets.
@group(0) @binding(100) var<uniform> gpu_scan_byte_0: GpuScanByte;
@group(0) @binding(101) var<uniform> gpu_scan_byte_1: GpuScanByte;
@group(0) @binding(102) var<uniform> gpu_scan_byte_2: GpuScanByte;
@group(0) @binding(103) var<uniform> gpu_scan_byte_3: GpuScanByte;

fn gpu_scan_length() -> u32 {
    let low = gpu_scan_byte_0.value | (gpu_scan_byte_1.value << 8u);
    let high = gpu_scan_byte_2.value | (gpu_scan_byte_3.value << 8u);
    return min(low | (high << 16u), gpu_scan_stored_length());
}
