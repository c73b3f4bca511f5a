#include "cli/json.hpp"

#include <nlohmann/json.hpp>

namespace throng::cli {

Json::Json(std::string_view text)
    : text_(nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace)) {}

Json Json::object(const std::vector<Member>& members) {
  Json object;
  for (const auto& [key, value] : members) object.append(Json(key).text_ + ":" + value.text_);
  object.text_ = "{" + object.text_ + "}";
  return object;
}

}  // namespace throng::cli
