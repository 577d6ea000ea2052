// How the runtime and its drivers report failure.

#ifndef DISC_ABI_STATUS_H
#define DISC_ABI_STATUS_H

typedef enum disc_status {
  DISC_OK = 0,
  /// Inputs, weights or options do not suit the model.
  DISC_INVALID_ARGUMENT = 1,
  /// A file cannot be opened or read.
  DISC_IO_ERROR = 2,
  /// An artifact or a weights file is damaged, or of another format.
  DISC_BAD_FORMAT = 3,
  /// This machine lacks the driver, the device or a CPU feature.
  DISC_UNAVAILABLE = 4,
  DISC_OUT_OF_MEMORY = 5,
  /// The fault lies in DISC or in the device.
  DISC_INTERNAL_ERROR = 6
} disc_status;

#endif // DISC_ABI_STATUS_H
