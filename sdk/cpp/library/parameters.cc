#include <google/protobuf/struct.pb.h>
#include <google/protobuf/util/json_util.h>

#include <climits>
#include <cmath>
#include <cstdlib>
#include <stdexcept>

#include "bullring.h"

namespace bullring {
namespace {

using google::protobuf::Struct;
using google::protobuf::Value;

Struct read_parameters() {
  Struct parameters;
  const char* json = std::getenv("BULLRING_PARAMETERS");
  if (json && !google::protobuf::util::JsonStringToMessage(json, &parameters).ok()) {
    throw std::invalid_argument("BULLRING_PARAMETERS is not a JSON object");
  }
  return parameters;
}

const Value* find_parameter(const std::string& name, Value::KindCase kind, const char* wanted) {
  static const Struct parameters = read_parameters();
  auto found = parameters.fields().find(name);
  if (found == parameters.fields().end()) return nullptr;
  if (found->second.kind_case() != kind) {
    throw std::invalid_argument("the parameter " + name + " must be " + wanted);
  }
  return &found->second;
}

}  // namespace

double Bot::parameter(const std::string& name, double fallback) {
  const Value* value = find_parameter(name, Value::kNumberValue, "a number");
  return value ? value->number_value() : fallback;
}

int Bot::parameter(const std::string& name, int fallback) {
  double value = parameter(name, static_cast<double>(fallback));
  if (value != std::trunc(value) || value < INT_MIN || value > INT_MAX) {
    throw std::invalid_argument("the parameter " + name + " must be an int");
  }
  return static_cast<int>(value);
}

bool Bot::parameter(const std::string& name, bool fallback) {
  const Value* value = find_parameter(name, Value::kBoolValue, "true or false");
  return value ? value->bool_value() : fallback;
}

std::string Bot::parameter(const std::string& name, const char* fallback) {
  const Value* value = find_parameter(name, Value::kStringValue, "text");
  return value ? value->string_value() : fallback;
}

}  // namespace bullring
