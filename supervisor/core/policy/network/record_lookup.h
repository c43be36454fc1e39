#ifndef CORDON_CORE_POLICY_NETWORK_RECORD_LOOKUP_H_
#define CORDON_CORE_POLICY_NETWORK_RECORD_LOOKUP_H_

#include <cstdint>
#include <optional>
#include <string>

#include "core/policy/network/network_policy.h"
#include "core/policy/verdict.h"

namespace cordon {

// As numbered on the wire. A query may carry any other number.
enum class DnsType : uint16_t {
  kA = 1,
  kMx = 15,
  kTxt = 16,
  kAaaa = 28,
  kSrv = 33,
};

struct RecordLookup {
  std::string host;  // The name that the verdict is about.
  Verdict verdict;
};

// Whether a run's query may go to the machine's name server. It may for the MX,
// SRV and TXT records of an allowed name, and of a well-known service below
// one: _mongodb._tcp.NAME. Free choice of that label would let data out.
//
// Nothing for every other type, which Cordon answers by itself.
std::optional<RecordLookup> JudgeRecordLookup(const NetworkPolicy& policy,
                                              const std::string& name,
                                              DnsType type);

// A resolver gives up too soon for a question. So a lookup that would ask is
// allowed if a stored grant answers that question, and is otherwise refused.
void DecideWithoutAsking(Verdict& verdict, bool has_grant);

}  // namespace cordon

#endif  // CORDON_CORE_POLICY_NETWORK_RECORD_LOOKUP_H_
