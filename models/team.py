"""The processes that torchrun has started, working as one. Without torchrun, it is a team of one."""

import atexit
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from datetime import timedelta
from typing import Any, Self, TypeVar

import torch
from torch import Tensor, distributed, nn
from torch.overrides import TorchFunctionMode

from ..core.jobs.ranks import Rank

Item = TypeVar("Item")
Result = TypeVar("Result")
_LONGEST_WAIT = timedelta(days=7)
"""One process may have hours more video than another. If one fails, torchrun stops the rest."""


class Team(Rank):
    """Every process must make the same calls in the same order."""

    @classmethod
    def joined(cls, device: torch.device) -> Self:
        team = cls.overall()
        if team.count > 1 and not distributed.is_initialized():
            uses_nccl = device.type == "cuda" and distributed.is_nccl_available()
            if uses_nccl:
                torch.cuda.set_device(device)
            distributed.init_process_group("cpu:gloo,cuda:nccl" if uses_nccl else "gloo", timeout=_LONGEST_WAIT)
            atexit.register(distributed.destroy_process_group)
        return team

    def gathered(self, own: Item) -> list[Item]:
        """Everyone's, by rank."""
        everyones = [own] * self.count
        if self.count > 1:
            distributed.all_gather_object(everyones, own)
        return everyones

    def wait(self) -> None:
        self.gathered(None)

    def from_leader(self, make: Callable[[], Item]) -> Item:
        made: list[Any] = [make() if self.leads else None]
        if self.count > 1:
            distributed.broadcast_object_list(made)
        return made[0]

    def in_order(self, own_share: Sequence[Result]) -> list[Result]:
        """From one result for each item of this process's `share`, those of all items."""
        shares = self.gathered(own_share)
        return [shares[place % self.count][place // self.count] for place in range(sum(map(len, shares)))]

    def summed(self, own: Tensor) -> Tensor:
        return own if self.count == 1 else _Sum.apply(own)

    def divided(self, network: Callable[[Tensor], Tensor], batch: Tensor) -> Tensor:
        """Each runs its share of the rows, and gets the result for all of them."""
        if self.count == 1:
            return network(batch)
        with self.sharing_statistics():
            own = network(batch[self.number :: self.count])
        whole = own.new_zeros(len(batch), *own.shape[1:])
        whole[self.number :: self.count] = own
        return self.summed(whole)

    def sharing_statistics(self) -> AbstractContextManager:
        """Batch norms inside see the whole team's rows. Torch's own SyncBatchNorm runs only on GPUs."""
        return nullcontext() if self.count == 1 else _SharedStatistics()

    def average_gradients(self, parameters: Iterable[nn.Parameter]) -> None:
        if self.count > 1:
            gradients = [one.grad for one in parameters if one.grad is not None]
            mean = self.summed(torch.cat([one.flatten() for one in gradients])) / self.count
            for gradient, part in zip(gradients, mean.split([one.numel() for one in gradients]), strict=True):
                gradient.copy_(part.view(gradient.shape))


ALONE = Team()


class _Sum(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, own: Tensor) -> Tensor:
        total = own.clone(memory_format=torch.contiguous_format)
        distributed.all_reduce(total)
        return total

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> Tensor:
        return _Sum.forward(context, gradients[0])


class _SharedStatistics(TorchFunctionMode):
    def __torch_function__(self, function: Any, types: Any, arguments: Any = (), options: Any = None) -> Any:
        is_shared = function is nn.functional.batch_norm and options["training"]
        return (_batch_norm if is_shared else function)(*arguments, **(options or {}))


def _batch_norm(values: Tensor, running_mean: Tensor | None, running_variance: Tensor | None, **norm: Any) -> Tensor:
    across, by_channel = [0, *range(2, values.ndim)], (-1, *[1] * (values.ndim - 2))
    sums = [one.sum(across, dtype=torch.float64) for one in (values, values.float().square())]
    total, squares, count = _Sum.apply(torch.stack([*sums, torch.full_like(sums[0], values[:, 0].numel())]))
    mean = total / count
    variance = (squares / count - mean**2).clamp(min=0)
    if running_mean is not None and running_variance is not None:
        running_mean.lerp_(mean.detach().to(running_mean), norm["momentum"])
        running_variance.lerp_((variance * count / (count - 1)).detach().to(running_variance), norm["momentum"])
    scale = norm["weight"] * (variance + norm["eps"]).rsqrt().float()
    normalised = (values - mean.float().view(by_channel)) * scale.view(by_channel) + norm["bias"].view(by_channel)
    return normalised.to(values.dtype)
