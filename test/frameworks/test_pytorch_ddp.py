"""Training under DistributedDataParallel. Run as a script, this file is one of the processes."""

import os
import subprocess
import sys
from datetime import timedelta

import torch
from torch import distributed, nn

PROCESSES = 2


def make_model():
    torch.manual_seed(0)
    return nn.Sequential(nn.Linear(6, 520), nn.Tanh(), nn.Linear(520, 520), nn.Linear(520, 3))


def train(model, share):
    optimizer = torch.optim.SGD(model.parameters(), lr=0.05)
    for rows in [4, 7, 5, 9]:
        x = share(torch.randn(PROCESSES, rows, 6))
        optimizer.zero_grad()
        (model(x) - x[:, :3]).square().mean().backward()
        optimizer.step()


def run_process(rank, folder):
    import disc.torch  # noqa: F401

    distributed.init_process_group(
        "gloo", f"file://{folder}/store", timedelta(minutes=2), world_size=PROCESSES, rank=rank
    )
    model = make_model()
    # The model fills more than one bucket, so Dynamo hands it over in parts.
    parallel = nn.parallel.DistributedDataParallel(model, bucket_cap_mb=1)
    compiled = torch.compile(parallel, backend="disc", dynamic=True, options={"fallback": False})
    train(compiled, lambda batch: batch[rank].clone())
    torch.save(model.state_dict(), f"{folder}/{rank}.pt")
    distributed.destroy_process_group()


def test_two_processes_train_as_one_does_on_all_the_data(tmp_path):
    environment = os.environ | {"GLOO_SOCKET_IFNAME": "lo", "OMP_NUM_THREADS": "1"}
    processes = [
        subprocess.Popen(
            [sys.executable, __file__, str(rank), tmp_path],
            env=environment,
            stderr=subprocess.PIPE,
            text=True,
        )
        for rank in range(PROCESSES)
    ]
    for process in processes:
        _, errors = process.communicate()
        assert process.returncode == 0, errors
        assert "nanobind" not in errors

    model = make_model()
    train(model, lambda batch: batch.flatten(0, 1))
    for rank in range(PROCESSES):
        torch.testing.assert_close(torch.load(tmp_path / f"{rank}.pt"), model.state_dict())


if __name__ == "__main__":
    run_process(int(sys.argv[1]), sys.argv[2])
