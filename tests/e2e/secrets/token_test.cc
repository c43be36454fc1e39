#include "absl/strings/str_cat.h"
#include "core/base/processes.h"
#include "tests/e2e/secrets/secret_lab.h"

namespace cordon::test {
namespace {

using ::testing::AllOf;
using ::testing::AnyOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

std::string SeenWithValue(const std::string& call) {
  return absl::StrCat(call, " Bearer ", kValue, "\n");
}

class TokenOnEveryHost : public SecretLab {};

TEST_P(TokenOnEveryHost, ReachesItsHostAndNothingInTheRun) {
  setup().environment["COPY"] = absl::StrCat("url?t=", kValue);
  const Result result =
      With({"--secret", "TOKEN@allowed.test,localhost:8080"}, R"sh(
    test "$(get one)" = "Bearer $TOKEN"
    curl -fsS -H "Authorization: Bearer $TOKEN" http://localhost:8080/two
    env; cat /proc/*/environ "${SSL_CERT_FILE%/*}"/*.pem 2>/dev/null || :)sh");
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_THAT(result.out, ContainsRegex("TOKEN=[a-z]+-[a-z]+-[a-z]+-[0-9]+\n"));
  EXPECT_THAT(result.out + result.err, Not(HasSubstr(kValue)));
  EXPECT_THAT(result.out, Not(HasSubstr("PRIVATE KEY")));
  EXPECT_EQ(Seen(), SeenWithValue("GET /one") + SeenWithValue("GET /two"));
  EXPECT_THAT(
      Cordon({"log", "--json"}).out,
      AllOf(HasSubstr(R"("secret":"TOKEN","method":"GET","path":"/one")"),
            Not(HasSubstr(kValue))));
  EXPECT_EQ(Bare("ls ~/.local/state/cordon-public"), "");
}

CORDON_TEST_ON_ALL_HOSTS(TokenOnEveryHost);

class Token : public SecretLab {};

TEST_P(Token, GoesNowhereElse) {
  EXPECT_THAT(WithToken(R"sh(
    get away --location-trusted
    curl -fsS -H "Authorization: Bearer $TOKEN" http://allowed.test:8080/plain
    curl -fsS --cacert $WORLD/cert https://other.test:8443/undecrypted)sh"),
              Works());
  EXPECT_THAT(WithToken("get fronted -H 'Host: other.test'"),
              IsRefused("other.test"));
  EXPECT_THAT(Seen(),
              AllOf(HasSubstr(SeenWithValue("GET /away")),
                    HasSubstr("/landed Bearer"), HasSubstr("/plain Bearer"),
                    Not(HasSubstr(SeenWithValue("/landed"))),
                    Not(HasSubstr(SeenWithValue("/plain"))),
                    Not(HasSubstr("fronted"))));
}

TEST_P(Token, IsScrubbedFromEveryKindOfReply) {
  Put("ws.py", R"py(
import os, socket, ssl
tls = ssl.create_default_context().wrap_socket(
    socket.create_connection(("allowed.test", 8443)),
    server_hostname="allowed.test")
tls.sendall(b"GET /socket HTTP/1.1\r\nHost: allowed.test\r\nUpgrade: websocket"
            b"\r\nConnection: Upgrade\r\nAuthorization: Bearer %s\r\n\r\n"
            % os.environb[b"TOKEN"])
stream = tls.makefile("rb")
while stream.readline().strip(): pass
tls.sendall(b"\x81\x80mask")
print("".join(stream.read(stream.read(2)[1]).decode() for _ in "12"))
)py");
  EXPECT_THAT(WithToken(R"sh(
    for reply in "$(get drip)" "$(get gzip --compressed)" "$(get gzip | gunzip)" \
        "$(get echo -o /dev/null -w '%header{x-echo}')" \
        "$(/usr/bin/python3 -I ws.py)"; do
      test "$reply" = "Bearer $TOKEN"
    done
    test "$(curl -fsS -u "me:$TOKEN" https://allowed.test:8443/basic)" = \
      "Basic $(printf me:$TOKEN | base64)")sh"),
              Works());
  EXPECT_THAT(Seen(), AllOf(HasSubstr(SeenWithValue("GET /socket")),
                            HasSubstr("Basic bWU6bWFkZS11cC12YWx1ZS0wMTIz")));
}

TEST_P(Token, ServesARunInsideTheRun) {
  EXPECT_THAT(WithToken(R"(cordon run -- sh -c 'curl -fsS \
                -H "Authorization: Bearer $TOKEN" https://allowed.test:8443/in')"),
              Works());
  EXPECT_EQ(Seen(), SeenWithValue("GET /in"));
  EXPECT_THAT(WithToken("cordon run --secret HOME@other.test -- true").err,
              HasSubstr("outermost"));
}

TEST_P(Token, StreamsAndKeepsConnections) {
  EXPECT_THAT(WithToken(R"sh(
    sum=$(head -c 20M /dev/zero | sha256sum)
    test "$(get zeros | sha256sum)" = "$sum"
    test "$(head -c 20M /dev/zero | get digest -T -)" = "$sum"
    get events -N | { read first; get proceed; echo $first; cat; }
    get '{a,b}' -o /dev/null -o /dev/null -w '%{num_connects}')sh"),
              Prints("first\nsecond\n10"));
}

TEST_P(Token, DeliversAnUploadThatOutlivesTheRun) {
  Put("send.py", R"py(
import socket, ssl
tls = ssl.create_default_context().wrap_socket(
    socket.create_connection(("allowed.test", 8443)),
    server_hostname="allowed.test")
tls.sendall(b"PUT /late HTTP/1.1\r\nHost: allowed.test\r\n"
            b"Content-Length: 500000\r\n\r\n" + bytes(500000))
)py");
  const auto run = StartInside("/usr/bin/python3 send.py; echo sent", kToken);
  ASSERT_TRUE(Eventually([&] { return run->out() == "sent\n"; }));
  Bare(": >$WORLD/go");
  EXPECT_THAT(run->Wait(), Works());
  EXPECT_TRUE(
      Eventually([&] { return Text(world() + "/sunk") == "500000\n"; }));
}

// Makes a request for each line of its input, on one connection while that
// lasts, and prints the status or the error.
constexpr char kKeptAliveClient[] = R"py(
import http.client, os, sys
host = http.client.HTTPSConnection("allowed.test", 8443)
for path in sys.stdin:
    try:
        host.request("GET", path.strip(), headers={
            "Authorization": "Bearer " + os.environ["TOKEN"]})
        reply = host.getresponse()
        reply.read()
        print(reply.status, flush=True)
    except OSError:
        host.close()
        print("failed", flush=True)
)py";

std::string StatusOfRequest(Process& client, const std::string& path) {
  const size_t start = client.out().size();
  client.Send(path + "\n");
  EXPECT_TRUE(Eventually([&] {
    return client.out().find('\n', start) != std::string::npos;
  })) << client.err();
  return client.out().substr(start);
}

TEST_P(Token, StopsOnAnOpenConnectionOnceItsHostIsDenied) {
  Put("client.py", kKeptAliveClient);
  const auto run = StartInside("exec /usr/bin/python3 client.py", kToken);
  EXPECT_EQ(StatusOfRequest(*run, "/one"), "200\n");
  ASSERT_EQ(Cordon({"domains", "add", "--deny", "other.test"}).status, 0);
  EXPECT_EQ(StatusOfRequest(*run, "/two"), "200\n");
  ASSERT_EQ(Cordon({"domains", "add", "--deny", "allowed.test"}).status, 0);
  EXPECT_THAT(StatusOfRequest(*run, "/three"), AnyOf("403\n", "failed\n"));
  EXPECT_THAT(run->Wait().err, HasSubstr("allowed.test:8443"));
  EXPECT_EQ(Seen(), SeenWithValue("GET /one") + SeenWithValue("GET /two"));
}

TEST_P(Token, CutsAStreamOnceItsHostIsDenied) {
  const auto run = StartInside(
      "curl -sN https://allowed.test:8443/events || echo cut", kToken);
  ASSERT_TRUE(Eventually([&] { return run->out() == "first\n"; }));
  Bare("cordon domains add --deny allowed.test");
  ASSERT_TRUE(Eventually([&] { return run->out() == "first\ncut\n"; }));
  EXPECT_THAT(run->Wait().err, HasSubstr("an open connection was reset"));
}

TEST_P(Token, WithoutItsHelperTheRunFailsAndIsNotListedAsKilled) {
  Bare(R"sh(mkdir tools; from=$(dirname "$(command -v cordon)")
            cp "$from/cordon" "$from/libcordon-shim.so" tools/)sh");
  const Result result = Execute(
      {"tools/cordon", "run", "--secret", "TOKEN@allowed.test", "--", "true"});
  EXPECT_EQ(result.status, 125);
  EXPECT_THAT(result.err, HasSubstr("no cordon-secrets"));
  EXPECT_THAT(Execute({"cordon", "runs"}).out,
              AllOf(HasSubstr(" 125 "), Not(HasSubstr("killed"))));
  EXPECT_EQ(Execute({"tools/cordon", "run", "--", "true"}).status, 0);
}

TEST_P(Token, SaysWhenItsHelperHasEnded) {
  Put("client.py", kKeptAliveClient);
  const auto run = StartInside("exec /usr/bin/python3 client.py", kToken);
  EXPECT_EQ(StatusOfRequest(*run, "/one"), "200\n");
  EXPECT_EQ(run->err(), "");
  for (const pid_t pid : AllProcesses()) {
    const std::optional<ProcessInfo> info = DescribeProcess(pid);
    if (info && info->parent == run->pid() &&
        Text(absl::StrCat("/proc/", pid, "/comm")) == "cordon-secrets\n") {
      kill(pid, SIGKILL);
    }
  }
  EXPECT_EQ(StatusOfRequest(*run, "/two"), "failed\n");
  EXPECT_EQ(StatusOfRequest(*run, "/three"), "failed\n");
  EXPECT_THAT(run->Wait().err, HasSubstr("cordon-secrets has ended"));
  EXPECT_EQ(Seen(), SeenWithValue("GET /one"));
}

TEST_P(Token, IsTrustedByPythonAndNodeThroughAProxy) {
  if (!Has("node")) GTEST_SKIP() << "needs node";
  setup().environment["https_proxy"] = "http://127.0.0.1:3128";
  EXPECT_THAT(WithToken(R"sh(
    /usr/bin/python3 -c 'if True:
      import os, ssl, urllib.request as u
      strict = ssl.create_default_context()
      strict.verify_flags |= ssl.VERIFY_X509_STRICT  # The default from 3.13.
      u.urlopen(u.Request("https://allowed.test:8443/python", None,
        {"Authorization": "Bearer " + os.environ["TOKEN"]}), context=strict)'
    node --no-warnings -e 'fetch("https://allowed.test:8443/node",
      {headers: {authorization: "Bearer " + process.env.TOKEN}})')sh"),
              Works());
  EXPECT_EQ(Seen(), SeenWithValue("GET /python") + SeenWithValue("GET /node"));
  EXPECT_THAT(*Text(world() + "/tunnels"), HasSubstr("allowed.test:8443"));
}

TEST_P(Token, TellsAClientThatCannotBeServed) {
  EXPECT_THAT(WithToken("get pinned --cacert $WORLD/cert --capath /dev/null"),
              IsRefused("pins certificates"));
  EXPECT_THAT(WithToken("get pinned --pinnedpubkey sha256//AAAA"),
              IsRefused("pins certificates"));
  EXPECT_THAT(WithToken("openssl s_client -alpn h2 -connect allowed.test:8443"),
              IsRefused("HTTP/2"));
  EXPECT_THAT(With({"--secret", "TOKEN@misnamed.test"},
                   "curl -kfsS -H \"X-Api-Key: $TOKEN\" "
                   "https://misnamed.test:8443/"),
              IsRefused("cannot be verified"));
  EXPECT_EQ(Seen(), "");
}

TEST_P(Token, ComesFromAFileOrFromACommandAtFirstNeed) {
  setup().environment.erase("TOKEN");
  const std::string settings = home() + "/.config/cordon/config.yaml";
  const std::string rule =
      "secrets: {use: [{name: TOKEN, hosts: [allowed.test], ";
  Put(outside() + "/token", absl::StrCat("\xEF\xBB\xBF", kValue, "\r\n"));
  Put(settings, rule + "file: ~/elsewhere/token}]}");
  EXPECT_THAT(With({}, "get file"), Works());
  EXPECT_THAT(With({}, "cat $OUT/token"), IsRefused("token"));

  // The run's own `cat` comes first on the PATH, and must not be started.
  setup().environment["PATH"].insert(0, project() + "/bin:");
  Put(settings, rule + "command: 'echo >>$OUT/ran; cat $OUT/token'}]}");
  EXPECT_THAT(With({}, "true"), Works());
  EXPECT_EQ(Text(outside() + "/ran"), std::nullopt);
  const Result result =
      With({}, "mkdir bin; ln -s /bin/false bin/cat; get one; get two");
  EXPECT_THAT(result, Works());
  EXPECT_THAT(result.out, Not(HasSubstr(kValue)));
  EXPECT_EQ(Text(outside() + "/ran"), "\n");

  Put(settings, rule + "command: 'exit 3'}]}");
  EXPECT_THAT(With({}, "get never"), IsRefused("exited with status 3"));
  EXPECT_EQ(Seen(), SeenWithValue("GET /file") + SeenWithValue("GET /one") +
                        SeenWithValue("GET /two"));
}

TEST_P(Token, OfTheAgentIsTheOnlyKeyThatItsApiTakes) {
  setup().environment["ANTHROPIC_API_KEY"] = kValue;
  setup().environment["ANTHROPIC_BASE_URL"] = "https://allowed.test:8443";
  const Words flags = {"--profile", "claude", "--secret", "agent"};
  const std::string call =
      "curl -fsS $ANTHROPIC_BASE_URL/v1 -H \"X-Api-Key: $ANTHROPIC_API_KEY\"";
  const Result own = With(flags, call);
  EXPECT_THAT(own, Works());
  EXPECT_THAT(own.out, Not(HasSubstr(kValue)));
  EXPECT_THAT(With(flags, call + " -H 'Authorization: Bearer theirs'"),
              IsRefused("somebody else's account"));
  EXPECT_EQ(Seen(), absl::StrCat("GET /v1 ", kValue, "\n"));
}

TEST_P(Token, OfNpmInstallsAPrivatePackage) {
  if (!Has("npm")) GTEST_SKIP() << "needs npm";
  Put(world() + "/package/package.json",
      R"({"name": "@corp/private", "version": "1.0.0"})");
  Bare("cd $WORLD; tar czf private.tgz package");
  Put("package.json", "{}");
  Put(home() + "/.npmrc",
      absl::StrCat("update-notifier=false\r\naudit=false\r\n"
                   "registry=https://allowed.test:8443/npm/\r\n"
                   "//allowed.test:8443/npm/:_authToken=",
                   kValue, "\r\n"));
  const Result result =
      With({"--secret", "npm"}, "npm install @corp/private; cat ~/.npmrc");
  EXPECT_THAT(result, Works());
  EXPECT_THAT(result.out,
              AllOf(HasSubstr("_authToken="), Not(HasSubstr(kValue))));
  EXPECT_TRUE(Text("node_modules/@corp/private/package.json"));
}

TEST_P(Token, OfGithubOpensPullRequestsButDoesNotMerge) {
  setup().environment["GH_HOST"] = "allowed.test:8443";
  setup().environment["GH_ENTERPRISE_TOKEN"] = kValue;
  setup().environment.erase("TOKEN");
  const auto call = [&](const std::string& words) {
    return With({"--secret", "github"}, "TOKEN=$GH_TOKEN; get api/" + words);
  };
  EXPECT_THAT(call(R"(v3/repos/o/r/pulls -d {}
    get api/graphql -d '{"query": "mutation {createPullRequest {id}}"}')"),
              Works());
  EXPECT_THAT(call("v3/repos/o/r/pulls/1/merge -X PUT"), IsRefused("merge"));
  EXPECT_THAT(
      call(R"(graphql -d '{"query": "mutation {mergePullRequest {id}}"}')"),
      IsRefused("mergePullRequest"));
  EXPECT_EQ(Seen(), SeenWithValue("POST /api/v3/repos/o/r/pulls") +
                        SeenWithValue("POST /api/graphql"));
}

CORDON_TEST_ON_ONE_HOST(Token);

using MissingSecret = Lab;

TEST_F(MissingSecret, StopsBeforeTheCommand) {
  setup().environment["SHORT"] = "abc";
  for (const auto& [secret, cause] : {std::pair{"UNSET@a.test", "not set"},
                                      {"SHORT@a.test", "6 to"},
                                      {"npm", ".npmrc"},
                                      {"git", "no login"},
                                      {"ssh", "no ssh agent"},
                                      {"gpg", "no secret key"},
                                      {"github", "GH_TOKEN is not set"},
                                      {"agent", "--profile"}}) {
    const Result result = Confined("echo ran", {"--secret", secret});
    EXPECT_EQ(result.status, 125) << secret;
    EXPECT_THAT(result.err, HasSubstr(cause));
    EXPECT_EQ(result.out, "");
  }
}

using SecretInArguments = Lab;

TEST_F(SecretInArguments, StopsBeforeTheRunIsRecorded) {
  setup().environment["TOKEN"] = kValue;
  const Words flags = {"--secret", "TOKEN@a.test"};
  const Result result = Confined(absl::StrCat("echo key=", kValue), flags);
  EXPECT_EQ(result.status, 125);
  EXPECT_THAT(result.err, AllOf(HasSubstr("sh -c '"), Not(HasSubstr(kValue))));
  EXPECT_THAT(Confined("echo key=$TOKEN", flags), Works());
  EXPECT_EQ(Bare(absl::StrCat("grep -rl ", kValue, " ~ || true")), "");
}

TEST_F(MissingSecret, IsNoFaultInAPresetOfTheSettings) {
  Put(home() + "/.config/cordon/config.yaml",
      "secrets: {use: [npm, git, ssh]}");
  EXPECT_THAT(Confined("echo ${SSL_CERT_FILE-ran}"), Prints("ran\n"));
}

}  // namespace
}  // namespace cordon::test
