// Instantiates CUB's histogram, radix sort and scan, so that there is machine code to compare.
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

void instantiate(void *scratch, size_t bytes, const unsigned char *pixels, const unsigned *in,
                 unsigned *out, int count) {
  cub::DeviceHistogram::HistogramEven(scratch, bytes, in, out, 257, 0U, 256U, count);
  cub::DeviceHistogram::HistogramEven(scratch, bytes, pixels, out, 257, 0, 256, count);
  cub::DeviceRadixSort::SortKeys(scratch, bytes, in, out, count);
  cub::DeviceScan::ExclusiveSum(scratch, bytes, in, out, count);
}
