#ifndef DISC_SUPPORT_SHAREDOBJECT_H
#define DISC_SUPPORT_SHAREDOBJECT_H

#include "support/File.h"

namespace disc {

/// A shared object that is loaded from memory.
class SharedObject {
public:
  /// `name` is for messages and profilers.
  SharedObject(const char *name, std::string_view image);
  SharedObject(const SharedObject &) = delete;
  ~SharedObject();

  /// Gives null if there is no such symbol.
  template <typename FunctionPointer>
  FunctionPointer find(const char *symbol) const {
    return reinterpret_cast<FunctionPointer>(findAddress(symbol));
  }

private:
  void *findAddress(const char *symbol) const;

  /// The loader knows a library by its path, which holds this descriptor's
  /// number. If the number were reused, dlopen would give this library again.
  File file;
  void *library;
};

} // namespace disc

#endif // DISC_SUPPORT_SHAREDOBJECT_H
