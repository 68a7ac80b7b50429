#pragma once

#include <boost/pfr/core.hpp>
#include <charconv>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

// Plain structs as text: whole numbers and counted strings, in the order of the members. Writer and reader
// are always in one executable, so the form needs no version.
namespace dsxc::packing {

template <class T, template <class...> class Template>
constexpr bool kIs = false;
template <template <class...> class Template, class... Arguments>
constexpr bool kIs<Template<Arguments...>, Template> = true;

template <class T>
void write(std::string& out, const T& value) {
  if constexpr (std::is_scalar_v<T>) {
    out += std::to_string(static_cast<std::size_t>(value)) + ' ';
  } else if constexpr (std::is_same_v<T, std::string>) {
    out += std::to_string(value.size()) + ':' + value + ' ';
  } else if constexpr (kIs<T, std::optional>) {
    write(out, value.has_value());
    if (value) write(out, *value);
  } else if constexpr (kIs<T, std::variant>) {
    write(out, value.index());
    std::visit([&](const auto& held) { write(out, held); }, value);
  } else if constexpr (kIs<T, std::pair>) {
    write(out, value.first);
    write(out, value.second);
  } else if constexpr (kIs<T, std::vector> || kIs<T, std::map>) {
    write(out, value.size());
    for (const auto& item : value) write(out, item);
  } else {
    boost::pfr::for_each_field(value, [&](const auto& member) { write(out, member); });
  }
}

template <class T>
T read(std::string_view& in);

template <class Variant, std::size_t kIndex = 0>
Variant read_alternative(std::string_view& in, std::size_t index) {
  if constexpr (kIndex + 1 < std::variant_size_v<Variant>) {
    if (index != kIndex) return read_alternative<Variant, kIndex + 1>(in, index);
  }
  return read<std::variant_alternative_t<kIndex, Variant>>(in);
}

template <class T>
T read(std::string_view& in) {
  T value{};
  if constexpr (std::is_scalar_v<T>) {
    std::size_t number = 0;
    in.remove_prefix(std::from_chars(in.begin(), in.end(), number).ptr + 1 - in.begin());
    value = static_cast<T>(number);
  } else if constexpr (std::is_same_v<T, std::string>) {
    const auto size = read<std::size_t>(in);
    value = in.substr(0, size);
    in.remove_prefix(size + 1);
  } else if constexpr (kIs<T, std::optional>) {
    if (read<bool>(in)) value = read<typename T::value_type>(in);
  } else if constexpr (kIs<T, std::variant>) {
    value = read_alternative<T>(in, read<std::size_t>(in));
  } else if constexpr (kIs<T, std::vector>) {
    for (auto left = read<std::size_t>(in); left > 0; --left)
      value.push_back(read<typename T::value_type>(in));
  } else if constexpr (kIs<T, std::map>) {
    for (auto left = read<std::size_t>(in); left > 0; --left) {
      const auto key = read<typename T::key_type>(in);
      value[key] = read<typename T::mapped_type>(in);
    }
  } else {
    boost::pfr::for_each_field(value, [&]<class Member>(Member& member) { member = read<Member>(in); });
  }
  return value;
}

template <class T>
std::string pack(const T& value) {
  std::string bytes;
  write(bytes, value);
  return bytes;
}

template <class T>
T unpack(std::string_view bytes) {
  return read<T>(bytes);
}

}  // namespace dsxc::packing
