#ifndef CORDON_CORE_BASE_WAITER_H_
#define CORDON_CORE_BASE_WAITER_H_

namespace cordon {

// Somebody on whose behalf the supervisor is about to wait.
class Waiter {
 public:
  virtual ~Waiter() = default;

  // Must come before anything slow (a question, a look-up, a large copy), so
  // that another thread serves the rest of the tree meanwhile.
  virtual void WillBlock() = 0;

  // False once the result is no longer wanted: the caller died or gave up.
  virtual bool StillWaiting() = 0;
};

// For work during which no other call has to be served.
class NullWaiter : public Waiter {
 public:
  void WillBlock() override {}
  bool StillWaiting() override { return true; }
};

}  // namespace cordon

#endif  // CORDON_CORE_BASE_WAITER_H_
