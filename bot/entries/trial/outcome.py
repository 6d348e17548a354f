"""What came of playing an entry."""

from dataclasses import dataclass, field

from regretless.bot.entries.trial.process import EntryProcess
from regretless.games.support.text import quoted

LONGEST_START = 600.0  # seconds that the trial waits, which is more than any venue will
LONGEST_REPLY = 60.0
LONGEST_EXIT = 10.0


@dataclass(slots=True)
class Trial:
    hands: int = 0
    fallbacks: int = 0
    ready_seconds: float | None = None  # from launch to its first word
    slowest_decision_ms: float | None = None
    peak_memory_mb: float = 0.0
    size_mb: float = 0.0
    forbidden_imports: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # the venue would fail it, or it plays blind
    warnings: list[str] = field(default_factory=list)
    logs: str = ""

    def hear_out(self, entry: EntryProcess) -> None:
        """The dealer has hung up. Wait for the entry to end, and take in its own account."""
        status, report = entry.wait(LONGEST_EXIT), entry.report()
        self.logs, self.peak_memory_mb = entry.logs(), round(entry.peak_bytes / 1e6, 1)
        self.fallbacks = report.get("fallbacks", 0)
        self.slowest_decision_ms = report.get("slowest_decision_ms")
        last_words = quoted(self.logs.rstrip().rpartition("\n")[2], 300)
        if status is None:
            self.problems.append(f"it was still running {LONGEST_EXIT:g} s after the match")
        elif status:
            self.problems.append(f"it exited with status {status}: {last_words}")
        elif self.fallbacks:
            self.problems.append(f"the policy failed in {self.fallbacks} turns: {last_words}")
        elif self.logs.strip():
            self.warnings.append(f"it logged {last_words}")
