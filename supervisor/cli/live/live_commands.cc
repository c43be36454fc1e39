// Held calls and grants, from scripts.

#include <cstdio>
#include <string>
#include <vector>

#include "absl/strings/str_format.h"
#include "cli/commands.h"
#include "cli/live/live_events.h"
#include "commands/watch/control_client.h"
#include "core/approval/grants.h"
#include "core/base/text.h"

namespace cordon::cli {
namespace {

template <typename Item>
void PrintAsJsonArray(const std::vector<Item>& items) {
  std::string json = "[";
  for (const Item& item : items) {
    AppendJsonLine(json, item);
    json.back() = ',';
  }
  if (!items.empty()) json.pop_back();
  absl::PrintF("%s]\n", json);
}

class PendingCommand final : public Command {
 public:
  std::vector<Argument> Arguments() override {
    return {{"--json", &json_, "Print an array of questions."}};
  }

  absl::StatusOr<int> Run() override {
    ASSIGN_OR_RETURN(const UserDirs dirs, FindUserDirsOutsideRun());
    ASSIGN_OR_RETURN(const PendingQuestions pending, ListPending(dirs));
    for (const std::string& problem : pending.problems) Say(problem);
    if (json_) {
      PrintAsJsonArray(pending.questions);
      return 0;
    }
    if (pending.questions.empty()) std::puts("No call is waiting.");
    for (const Question& question : pending.questions) {
      absl::PrintF("%s  %s\n", Printable(question.id), Headline(question));
      for (const std::string& line : DetailLines(question)) {
        std::puts(line.c_str());
      }
      for (const AnswerChoice& choice : ChoicesOf(question)) {
        if (choice.answer == Answer::kNo) continue;
        absl::PrintF("  --scope %-8s allows %s\n", Name(choice.answer),
                     Printable(choice.meaning));
      }
    }
    return 0;
  }

 private:
  bool json_ = false;
};

Argument QuestionArgument(std::string& id) {
  return {.names = "ID",
          .destination = &id,
          .help = "The question, as `cordon pending` lists it.",
          .presence = Argument::Presence::kRequired};
}

absl::StatusOr<int> GiveAnswer(const std::string& id, Answer answer) {
  ASSIGN_OR_RETURN(const UserDirs dirs, FindUserDirsOutsideRun());
  RETURN_IF_ERROR(AnswerQuestion(dirs, id, answer));
  return 0;
}

class DenyCommand final : public Command {
 public:
  std::vector<Argument> Arguments() override { return {QuestionArgument(id_)}; }

  absl::StatusOr<int> Run() override { return GiveAnswer(id_, Answer::kNo); }

 private:
  std::string id_;
};

class ApproveCommand final : public Command {
 public:
  std::vector<Argument> Arguments() override {
    return {
        QuestionArgument(id_),
        {"--scope",
         &scope_,
         "once: the question as shown (default). command: also the rest "
         "of that process. run: the rest of the run, or with --task the "
         "task for 7 days. folder, similar: as run, for the whole folder or "
         "for files with that extension. project: every run there.",
         "",
         {"once", "command", "folder", "similar", "run", "project"}}};
  }

  absl::StatusOr<int> Run() override {
    return GiveAnswer(id_, *AnswerNamed(scope_));
  }

 private:
  std::string id_;
  std::string scope_ = "once";
};

class GrantsCommand final : public Command {
 public:
  std::vector<Argument> Arguments() override {
    return {{"--json", &json_, "Print an array of grants."}};
  }

  absl::StatusOr<int> Run() override {
    ASSIGN_OR_RETURN(const UserDirs dirs, FindUserDirsOutsideRun());
    std::vector<std::string> unreadable;
    ASSIGN_OR_RETURN(const std::vector<SavedGrant> grants,
                     ListGrants(dirs, &unreadable));
    for (const std::string& problem : unreadable) Say(problem);
    if (json_) {
      PrintAsJsonArray(grants);
      return 0;
    }
    if (grants.empty()) std::puts("There are no grants.");
    for (const SavedGrant& grant : grants) {
      const std::string line = absl::StrFormat(
          "%s  %s  %s  %s  (%s)", grant.id,
          absl::FormatTime("%Y-%m-%d", grant.given, absl::LocalTimeZone()),
          grant.coverage.rule.name(), grant.coverage.Describe(),
          grant.DescribeScope());
      std::puts(Printable(line).c_str());
    }
    return 0;
  }

 private:
  bool json_ = false;
};

class RevokeCommand final : public Command {
 public:
  std::vector<Argument> Arguments() override {
    return {{.names = "ID",
             .destination = &ids_,
             .help = "The grants, as `cordon grants` lists them.",
             .presence = Argument::Presence::kRequired}};
  }

  absl::StatusOr<int> Run() override {
    ASSIGN_OR_RETURN(const UserDirs dirs, FindUserDirsOutsideRun());
    int exit_status = 0;
    for (const std::string& id : ids_) {
      if (const absl::Status revoked = RevokeGrant(dirs, id); !revoked.ok()) {
        Say(revoked.message());
        exit_status = 1;
      }
    }
    return exit_status;
  }

 private:
  std::vector<std::string> ids_;
};

}  // namespace

void AddLiveCommands(CommandTable& table) {
  table.insert(table.end(),
               {LogInfo(),
                WatchInfo(),
                {"pending",
                 "List the calls that wait for an answer.",
                 {"cordon pending", "cordon pending --json | jq -r '.[0].id'"},
                 Make<PendingCommand>},
                {"approve",
                 "Let a held call go ahead.",
                 {"cordon approve 0f3a1b2c-1",
                  "cordon approve 0f3a1b2c-1 --scope project"},
                 Make<ApproveCommand>},
                {"deny",
                 "Refuse a held call.",
                 {"cordon deny 0f3a1b2c-1"},
                 Make<DenyCommand>},
                // Before `grants`, since the first name that matches is taken.
                {"grants revoke",
                 "Take back grants, also from runs in progress.",
                 {"cordon grants revoke 5be07d41"},
                 Make<RevokeCommand>},
                {"grants",
                 "List the answers that outlast their run.",
                 {"cordon grants", "cordon grants revoke 5be07d41"},
                 Make<GrantsCommand>}});
}

}  // namespace cordon::cli
