// shaderlens: what a shader becomes on a GPU, without that GPU.
//
//   Request request;
//   request.inputs = {{.path = "sky.hlsl"}};
//   const Report report = analyze(request);
//   std::cout << to_text(report, {});
#pragma once

#include "shaderlens/analyze.hpp"
#include "shaderlens/batch.hpp"
#include "shaderlens/calibrate.hpp"
#include "shaderlens/capture.hpp"
#include "shaderlens/card.hpp"
#include "shaderlens/check.hpp"
#include "shaderlens/diff.hpp"
#include "shaderlens/editor.hpp"
#include "shaderlens/estimate.hpp"
#include "shaderlens/files.hpp"
#include "shaderlens/frame.hpp"
#include "shaderlens/git.hpp"
#include "shaderlens/glossary.hpp"
#include "shaderlens/names.hpp"
#include "shaderlens/outputs.hpp"
#include "shaderlens/profile.hpp"
#include "shaderlens/project.hpp"
#include "shaderlens/report.hpp"
#include "shaderlens/request.hpp"
#include "shaderlens/result.hpp"
#include "shaderlens/settings.hpp"
#include "shaderlens/targets.hpp"
#include "shaderlens/tools.hpp"
#include "shaderlens/tune.hpp"
#include "shaderlens/workload.hpp"
#include "shaderlens/workspace.hpp"
