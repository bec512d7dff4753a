#pragma once

#include <functional>
#include <limits>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace arena {

// A setting that an agent takes.
struct ParamSpec {
  std::string name;
  std::string default_value;
  std::string help;
  // Gives a value's one spelling, so that "0.10" and "1e-1" name the same leaderboard entry. For a
  // bad value, throws an Error that says what is expected.
  std::function<std::string(std::string_view)> canonical;
};

ParamSpec NumberParam(std::string name, double default_value, std::string help, double min = 0,
                      double max = std::numeric_limits<double>::max());
ParamSpec IntegerParam(std::string name, int default_value, std::string help, int min, int max);
ParamSpec FlagParam(std::string name, bool default_value, std::string help);
// The first choice is the default.
ParamSpec ChoiceParam(std::string name, std::vector<std::string> choices, std::string help);

using ParamValues = std::map<std::string, std::string, std::less<>>;

// A checked value for every one of an agent's parameters.
class Params {
 public:
  // Fills in the defaults. Throws an Error for a bad value, or an unknown name.
  Params(std::span<const ParamSpec> specs, const ParamValues& given);

  bool Has(std::string_view name) const { return values_.contains(name); }
  const std::string& Text(std::string_view name) const;
  double Number(std::string_view name) const;
  int Integer(std::string_view name) const { return static_cast<int>(Number(name)); }
  bool Flag(std::string_view name) const { return Text(name) == "true"; }

  const ParamValues& values() const { return values_; }

 private:
  ParamValues values_;
};

}  // namespace arena
