// Any web page can send requests to loopback. So each must carry the token of this launch, name
// this server as its host, which defeats a name that is made to resolve here, and come from no
// other origin.
#include "programs/server/server.hpp"

#include <fmt/format.h>
#include <httplib.h>

#include <algorithm>
#include <thread>

namespace shaderlens::server {
namespace {

constexpr const char* loopback = "127.0.0.1";
constexpr size_t largest_body = size_t{1} << 30;

/// It takes as long wherever they differ.
bool is_same_secret(const std::string& given, const std::string& secret) {
  unsigned difference = given.size() == secret.size() ? 0 : 1;
  for (size_t index = 0; index < given.size() && index < secret.size(); ++index) {
    difference |= static_cast<unsigned char>(given[index] ^ secret[index]);
  }
  return difference == 0;
}

void refuse(int status, const std::vector<Diagnostic>& diagnostics, httplib::Response& response) {
  response.status = status;
  response.set_content(refusal_reply(diagnostics), "application/json");
}

/// Empty if it may pass.
std::string objection_to(const httplib::Request& request, int port, const std::string& token) {
  const std::string host = request.get_header_value("Host");
  if (host != fmt::format("{}:{}", loopback, port) && host != fmt::format("localhost:{}", port)) {
    return "the Host header is not this server's";
  }
  if (request.has_header("Origin") && request.get_header_value("Origin") != "http://" + host) {
    return "the request comes from another origin";
  }
  if (request.path == "/api/launch") {
    return "";
  }
  const std::string given = request.path == "/" ? request.get_param_value("token")
                                                : request.get_header_value("X-Shaderlens-Token");
  return is_same_secret(given, token)
             ? ""
             : "the token is wrong; open the address that shaderlens printed";
}

int http_status_of(const Error& error) {
  return error.status() == Status::ToolFailed ? httplib::StatusCode::InternalServerError_500
                                              : httplib::StatusCode::BadRequest_400;
}

httplib::Server::Handler answering(
    const std::function<std::string(const httplib::Request&)>& answer,
    const std::string& type = "application/json; charset=utf-8") {
  return [answer, type](const httplib::Request& request, httplib::Response& response) {
    try {
      // The library leaves a type with a parameter uncompressed, which on loopback is quicker.
      response.set_content(answer(request), type);
    } catch (const SaveConflict& conflict) {
      response.status = httplib::StatusCode::Conflict_409;
      response.set_content(refusal_reply(conflict), "application/json");
    } catch (const Error& error) {
      refuse(http_status_of(error), error.diagnostics(), response);
    } catch (const std::exception& error) {
      refuse(httplib::StatusCode::InternalServerError_500, {{.message = error.what()}}, response);
    }
  };
}

void add_routes(httplib::Server& server, Workspace& workspace) {
  using Asked = const httplib::Request&;
  server.Get("/", [page = explorer_page()](Asked, httplib::Response& response) {
    response.set_content(page, "text/html; charset=utf-8");
  });
  server.Get("/api/session", answering([&](Asked) { return workspace.session(); }));
  server.Get("/api/template", answering([&](Asked asked) {
               return workspace.fresh_project(asked.get_param_value("name"));
             }));
  server.Get("/api/stage", answering([](Asked asked) {
               return stage_reply(asked.get_param_value("stage"),
                                  asked.get_param_value("language"));
             }));
  server.Get("/api/capture", answering([&](Asked) { return workspace.capture(); }));
  server.Get("/api/pipeline", answering([&](Asked asked) {
               return workspace.captured_pipeline(asked.get_param_value("index"));
             }));
  server.Get("/api/changes", answering([&](Asked asked) {
               return workspace.changes(asked.get_param_value("version"));
             }));
  server.Get("/api/files", answering([&](Asked) { return workspace.list_files(); }));
  server.Get("/api/drafts", answering([&](Asked) { return workspace.drafts(); }));
  server.Get("/api/tree", answering([&](Asked asked) {
               return workspace.tree(asked.get_param_value("known"));
             }));
  for (const auto& [path, call] : {std::pair("/api/analyze", &Workspace::analyze),
                                   {"/api/open", &Workspace::open},
                                   {"/api/event", &Workspace::captured_event},
                                   {"/api/pictures", &Workspace::captured_pictures},
                                   {"/api/frame", &Workspace::estimate_frame},
                                   {"/api/save", &Workspace::save},
                                   {"/api/read", &Workspace::read_files},
                                   {"/api/write", &Workspace::write_files},
                                   {"/api/watch", &Workspace::changed_files},
                                   {"/api/rows", &Workspace::measure_rows},
                                   {"/api/commits", &Workspace::commits},
                                   {"/api/tuning", &Workspace::tune_progress},
                                   {"/api/drafts", &Workspace::keep_drafts}}) {
    server.Post(path, answering([&workspace, own = call](Asked asked) {
                  return (workspace.*own)(asked.body);
                }));
  }
  for (const auto& [path, call] : {std::pair("/api/profile", &Workspace::profile),
                                   {"/api/outputs", &Workspace::outputs},
                                   {"/api/tune", &Workspace::tune}}) {
    server.Post(path, answering([&workspace, own = call](Asked asked) {
                  return (workspace.*own)(asked.body, asked.is_connection_closed);
                }));
  }
  server.Post("/api/pixels",
              answering([&](Asked asked) { return workspace.output_pixels(asked.body); },
                        "application/octet-stream"));
  server.Post("/api/picture", answering(
                                  [&](Asked asked) {
                                    return workspace.captured_pixels(asked.body,
                                                                     asked.is_connection_closed);
                                  },
                                  "application/octet-stream"));
  server.Post("/api/diff", answering([](Asked asked) { return diff_reply(asked.body); }));
  server.Post("/api/verdicts", answering([](Asked asked) { return verdicts_reply(asked.body); }));
  server.Post("/api/reload", answering([&](Asked asked) {
                return workspace.reload(asked.get_param_value("version"));
              }));
}

void add_launch_routes(httplib::Server& server, const Launch& launch) {
  for (const auto& [name, value] :
       {std::pair("launch", launch.nonce()), {"key", launch.secret()}}) {
    server.Get(fmt::format("/api/{}", name),
               answering([text = '"' + value + '"'](const httplib::Request&) { return text; }));
  }
}

/// Gives the port.
int bind_port(httplib::Server& server, unsigned wanted, const std::vector<int>& earlier) {
  for (const int port : wanted == 0 ? earlier : std::vector{static_cast<int>(wanted)}) {
    if (server.bind_to_port(loopback, port)) {
      return port;
    }
    // A failure leaves the library unwilling to try again until this.
    server.stop();
  }
  const int port = wanted == 0 ? server.bind_to_any_port(loopback) : -1;
  if (port < 0) {
    throw Error(Status::ToolFailed, fmt::format("cannot listen on port {}; is it in use?", wanted));
  }
  return port;
}

}  // namespace

struct ExplorerServer::Listener {
  httplib::Server server;
  std::jthread thread;
};

ExplorerServer::ExplorerServer(Workspace& workspace, Launch launch, unsigned port)
    : listener_(std::make_unique<Listener>()) {
  httplib::Server& server = listener_->server;
  add_routes(server, workspace);
  server.set_payload_max_length(largest_body);
  server.set_tcp_nodelay(true);
  server.set_keep_alive_timeout(1);
  // The library would let a second server share the port.
  server.set_socket_options([](socket_t socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof(yes));
  });
  server.set_default_headers({{"Cache-Control", "no-store"},
                              {"Referrer-Policy", "no-referrer"},
                              {"X-Content-Type-Options", "nosniff"},
                              {"X-Frame-Options", "DENY"}});
  const int bound = bind_port(server, port, launch.ports());
  launch.listen_on(bound);
  add_launch_routes(server, launch);
  const std::string& token = launch.token();
  server.set_pre_routing_handler(
      [bound, token](const httplib::Request& request, httplib::Response& response) {
        const std::string objection = objection_to(request, bound, token);
        if (objection.empty()) {
          return httplib::Server::HandlerResponse::Unhandled;
        }
        // Its body was not read, and must not be taken for the next request.
        response.set_header("Connection", "close");
        refuse(httplib::StatusCode::Forbidden_403, {{.message = objection}}, response);
        return httplib::Server::HandlerResponse::Handled;
      });
  listener_->thread = std::jthread([&server] { server.listen_after_bind(); });
  server.wait_until_ready();
  address_ = fmt::format("http://{}:{}/?token={}", loopback, bound, token);
}

ExplorerServer::~ExplorerServer() {
  listener_->server.stop();
}

}  // namespace shaderlens::server
