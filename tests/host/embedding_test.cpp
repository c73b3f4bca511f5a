// What a stage does with the device that it borrows, and the guide that says so.
#include <gmock/gmock.h>

#include <fstream>
#include <map>
#include <set>

#include "host/host.hpp"
#include "support/support.hpp"
#include "throng/bake.hpp"
#include "throng/builtin.hpp"

namespace throng::test {
namespace {

using testing::Contains;
using testing::IsEmpty;

std::set<std::string> waits;
std::multiset<std::string> creations;
std::set<std::string> debug_names;

template <auto Function, typename Returned, typename... Args>
PFN_vkVoidFunction spy_on(Returned(VKAPI_PTR* /*signature*/)(Args...), std::string_view name) {
  static const std::string own_name(name);
  return reinterpret_cast<PFN_vkVoidFunction>(+[](Args... args) {
    if (own_name.starts_with("vkCreate") || own_name.starts_with("vkAllocate")) {
      creations.insert(own_name);
    } else {
      waits.insert(own_name);
    }
    return Function(args...);
  });
}

VKAPI_ATTR VkResult VKAPI_CALL spy_on_queries(VkDevice device, VkQueryPool pool, uint32_t first, uint32_t count,
                                              size_t bytes, void* data, VkDeviceSize stride, VkQueryResultFlags flags) {
  if ((flags & VK_QUERY_RESULT_WAIT_BIT) != 0) waits.insert("vkGetQueryPoolResults");
  return vkGetQueryPoolResults(device, pool, first, count, bytes, data, stride, flags);
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL spied_device_function(VkDevice device, const char* name) {
#define SPY(function) \
  if (std::string_view(name) == #function) return spy_on<function>(function, name);
  // clang-format off
  SPY(vkGetDeviceQueue) SPY(vkQueueSubmit) SPY(vkQueueSubmit2) SPY(vkQueueWaitIdle) SPY(vkDeviceWaitIdle)
  SPY(vkWaitForFences) SPY(vkWaitSemaphores) SPY(vkAllocateMemory) SPY(vkCreateBuffer) SPY(vkCreateBufferView)
  SPY(vkCreateImage) SPY(vkCreateImageView) SPY(vkCreateSampler) SPY(vkCreateQueryPool) SPY(vkCreateDescriptorPool)
  SPY(vkCreateShaderModule) SPY(vkCreateComputePipelines) SPY(vkCreateGraphicsPipelines)
#undef SPY
  if (std::string_view(name) == "vkGetQueryPoolResults") return reinterpret_cast<PFN_vkVoidFunction>(spy_on_queries);
  // clang-format on
  return vkGetDeviceProcAddr(device, name);
}

VKAPI_ATTR VkResult VKAPI_CALL note_name(VkDevice, const VkDebugUtilsObjectNameInfoEXT* info) {
  debug_names.insert(info->pObjectName);
  return VK_SUCCESS;
}

VKAPI_ATTR void VKAPI_CALL note_label(VkCommandBuffer, const VkDebugUtilsLabelEXT* label) {
  debug_names.insert(label->pLabelName);
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL spied_instance_function(VkInstance instance, const char* name) {
  const std::string_view wanted = name;
  if (wanted == "vkGetDeviceProcAddr") return reinterpret_cast<PFN_vkVoidFunction>(spied_device_function);
  if (wanted == "vkSetDebugUtilsObjectNameEXT") return reinterpret_cast<PFN_vkVoidFunction>(note_name);
  if (wanted == "vkCmdInsertDebugUtilsLabelEXT") return reinterpret_cast<PFN_vkVoidFunction>(note_label);
  return vkGetInstanceProcAddr(instance, name);
}

/// Each test may change the loan that its hosts get.
class Embedding : public testing::Test {
 protected:
  Embedding() {
    loan.get_instance_proc_addr = spied_instance_function;
    waits.clear();
    creations.clear();
    debug_names.clear();
  }
  ~Embedding() override { loan = usual_; }

  static CrowdId add_box(Host& host, float x) {
    static const Figure box = bake(builtin_source("box").value()).value();
    const CrowdId crowd = host.stage.add_crowd(box, 1).value();
    host.stage.place(crowd, 0, std::array{Transform{{x, 0, 0}}}).value();
    return crowd;
  }

  DeviceLoan& loan = TestDevice::shared().loan;
  const Shot shot{.sight = {.eye = {0, 1, 6}, .target = {0, 0, 0}}, .output = Output::depth};

 private:
  const DeviceLoan usual_ = loan;
};

TEST_F(Embedding, TheStageNeverSubmitsOrWaitsAndASteadyFrameCreatesNothing) {
  {
    Host host;
    const CrowdId crowd = add_box(host, 0);
    const auto three_in_flight = [&] {
      for (const float x : {-1.0F, 0.0F, 1.0F}) {
        host.stage.place(crowd, 0, std::array{Transform{{x, 0, 0}}}).value();
        host.record(shot);
        host.submit();
      }
      EXPECT_GT(host.finish().back().coverage(), 0);
    };
    three_in_flight();
    EXPECT_THAT(creations, Contains("vkAllocateMemory"));
    creations.clear();
    three_in_flight();
    EXPECT_THAT(creations, IsEmpty());
    host.stage.remove_crowd(crowd).value();
  }
  EXPECT_THAT(waits, IsEmpty());
  EXPECT_THAT(debug_names, testing::IsSupersetOf({"throng: 256 KiB upload buffer", "end of cull"}));
}

TEST_F(Embedding, TwoStagesShareADeviceAndOneOutlivesTheOther) {
  loan.debug_utils = false;
  Host left;
  add_box(left, -2);
  const Picture alone = left.draw(shot);
  {
    Host right;
    add_box(right, 2);
    for (Host* host : {&left, &right}) {
      host->record(shot);
      host->submit();
    }
    const Picture other = right.finish().at(0);
    EXPECT_GT(other.coverage(), 0);
    EXPECT_GT(differing(other, alone), 0);
    EXPECT_EQ(differing(left.finish().at(0), alone), 0);
  }
  EXPECT_EQ(differing(left.draw(shot), alone), 0);
  EXPECT_THAT(debug_names, IsEmpty());
}

TEST_F(Embedding, ALentAllocatorSuppliesAllMemoryAndGetsItAllBack) {
  std::set<VkDeviceMemory> held;
  bool refuses = false;
  // Each starts part of the way into its memory, as a pool's would.
  const auto allocate = [&](VkMemoryRequirements needs, bool mapped, Allocation& made) {
    if (refuses) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    made.offset = 3 * needs.alignment;
    needs.size += made.offset;
    made.memory = TestDevice::shared().allocate(needs, 0);
    held.insert(made.memory);
    return mapped ? vkMapMemory(loan.device, made.memory, made.offset, VK_WHOLE_SIZE, 0, &made.mapped) : VK_SUCCESS;
  };
  const auto free = [&](const Allocation& allocation) {
    EXPECT_EQ(held.erase(allocation.memory), 1);
    vkFreeMemory(loan.device, allocation.memory, nullptr);
  };
  const auto draw = [&] {
    Host host;
    add_box(host, 0);
    Picture picture = host.draw(shot);
    EXPECT_EQ(held.empty(), !loan.allocator);
    return picture;
  };
  const Picture usual = draw();
  creations.clear();
  loan.allocator = Allocator{allocate, free};
  EXPECT_EQ(differing(draw(), usual), 0);
  EXPECT_EQ(creations.count("vkAllocateMemory"), 0);
  refuses = true;
  EXPECT_TRUE(fails_with(Stage::create(loan), ErrorCode::out_of_memory, "allocate"));
  EXPECT_THAT(held, IsEmpty());
}

TEST_F(Embedding, AFeatureThatWasNotEnabledIsNamed) {
  VkPhysicalDeviceVulkan13Features v13{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
  VkPhysicalDeviceMultiviewFeatures views{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MULTIVIEW_FEATURES, &v13};
  const std::map<std::string, VkBool32*> features{{"multiview", &views.multiview},
                                                  {"synchronization2", &v13.synchronization2},
                                                  {"dynamicRendering", &v13.dynamicRendering}};
  for (const auto& missing : features) {
    for (const auto& [name, flag] : features) *flag = name != missing.first;
    loan.note_features({VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &views});
    EXPECT_TRUE(fails_with(Stage::create(loan), ErrorCode::unsupported, missing.first));
  }
}

TEST_F(Embedding, NeedsMergeIntoAnyChainAndKeepTheHostsOwnFeatures) {
  const bool has_atomics = loan.int64_atomics;
  VkPhysicalDeviceVulkan12Features v12{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
  VkPhysicalDeviceFeatures2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &v12, {.robustBufferAccess = VK_TRUE}};
  const VkPhysicalDeviceFeatures plain = all.features;
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{
      VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, loan.queue_family, 1, &priority};
  for (const bool chained : {false, true}) {
    VkDeviceCreateInfo info{VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, chained ? &all : nullptr, 0, 1, &queue};
    info.pEnabledFeatures = chained ? nullptr : &plain;
    DeviceNeeds needs(loan);
    EXPECT_THAT(needs.lacks, IsEmpty());
    needs.add_to(info);
    EXPECT_TRUE((chained ? &all.features : info.pEnabledFeatures)->robustBufferAccess);
    DeviceLoan own = loan;
    own.note_features(info);
    EXPECT_TRUE(own.multiview && own.synchronization2 && own.dynamic_rendering);
    EXPECT_EQ(own.int64_atomics, has_atomics);
    // The validation layer objects to a chain that states a feature twice.
    require(vkCreateDevice(loan.physical_device, &info, nullptr, &own.device));
    vkDestroyDevice(own.device, nullptr);
  }
}

std::vector<std::string> unindented_lines(const std::string& path) {
  std::ifstream file(THRONG_SOURCE_DIR "/" + path);
  EXPECT_TRUE(file) << path;
  std::vector<std::string> lines;
  for (std::string line; std::getline(file, line);) lines.push_back(line.erase(0, line.find_first_not_of(' ')) + '\n');
  return lines;
}

std::string unindented(const std::string& path) {
  std::string text;
  for (const std::string& line : unindented_lines(path)) text += line;
  return text;
}

TEST(EmbeddingExample, KeepsItsCallsToThrongInSixtyLines) {
  EXPECT_LE(unindented_lines("examples/embed/crowd.hpp").size(), 60);
  for (const std::string file : {"engine.cpp", "engine.hpp", "gpu.cpp", "gpu.hpp", "main.cpp", "scene.hpp"}) {
    for (const char* word : {"throng", "crowd_.stage"})
      EXPECT_EQ(unindented("examples/embed/" + file).find(word), std::string::npos) << file << " has " << word;
  }
}

TEST(EmbeddingExample, HoldsEverySnippetOfTheGuide) {
  const std::string sources = unindented("examples/embed/crowd.hpp") + unindented("examples/embed/toon.frag") +
                              unindented("examples/game_server.cpp");
  std::vector<std::string> snippets;
  bool inside = false;
  for (const std::string& line : unindented_lines("docs/embedding.md")) {
    if (line.starts_with("```")) {
      inside = !inside;
      if (inside) snippets.emplace_back();
    } else if (inside) {
      snippets.back() += line;
    }
  }
  EXPECT_FALSE(snippets.empty());
  for (const std::string& snippet : snippets) EXPECT_NE(sources.find(snippet), std::string::npos) << snippet;
}

}  // namespace
}  // namespace throng::test
