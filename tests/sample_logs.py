"""One short tracker log in every format."""

import numpy as np

# A turn about z whose quaternion is (0.8, 0, 0, 0.6). Every sample log has it, then a lost sample, then it again.
POSE = np.array([[0.28, -0.96, 0, 10.5], [0.96, 0.28, 0, -20], [0, 0, 1, -1500], [0, 0, 0, 1]])
ROW_BY_ROW = " ".join(map(str, POSE.ravel()))
GOOD, LOST = "OK,0.8,0,0,0.6,10.5,-20,-1500", "Too Few Markers" + ",-3.697314E28" * 7
POLARIS = (
    "Tools,Port 0x01: Probe  s/n:1,Frame,Time "
    "[sec],Face,State,Q0,Qx,Qy,Qz,Tx,Ty,Tz,Error,Markers,State,Tx,Ty,Tz,Passive Strays\n"
)
POLARIS += "".join(
    f"2,Port 0x01: Probe  s/n:1,{n},{100 + n / 2},1,{pose},0.1,1,OK,1,2,3,Passive Strays\n"
    for n, pose in enumerate((GOOD, LOST, GOOD))
)
LOGS = {
    "polaris.csv": POLARIS,
    "semicolons.csv": "Exported today\n\n" + POLARIS.replace(",", ";").replace(".", ","),
    "no-header.csv": POLARIS.split("\n", 1)[1],
    "shouting.csv": POLARIS[:60].upper().replace("PROBE", "Probe") + POLARIS[60:].replace("OK", "ok."),
    "lost-but-ok.csv": POLARIS.replace("Too Few Markers", "OK"),
    "certus.csv": "Number of frames: 3\nFrequency: 2\nUnits: mm\n\n"
    "Frame,Probe q0,Probe qx,Probe qy,Probe qz,Probe x,Probe y,Probe z,Probe Error\n"
    "1, 0.8, 0, 0, 0.6, 10.5,-20,-1500, 0.1,\n2,,,,,,,,,\n3, 0.8, 0, 0, 0.6, 10.5,-20,-1500, 0.1,\n",
    "plus.igs.mha": "".join(
        f"Seq_Frame000{n}_ProbeToTrackerTransform = {ROW_BY_ROW}\nSeq_Frame000{n}_ProbeToTrackerTransformStatus = "
        f"{status}\n"
        f"Seq_Frame000{n}_ImageToCroppedImageTransform = {ROW_BY_ROW}\nSeq_Frame000{n}_Timestamp = {n / 2}\n"
        for n, status in enumerate(("OK", "INVALID", "OK"))
    )
    + "ElementDataFile = LOCAL\n\x00\x9c\xff",
    "Probe.tsv": "Time (ms)\tqw\tqx\tqy\tqz\tx [m]\ty [m]\tz [m]\tState\n"
    + "".join(
        f"{500 * n}\t0.8\t0\t0\t0.6\t0.0105\t-0.02\t-1.5\t{state}\n" for n, state in enumerate(("OK", "missing", "OK"))
    ),
    "Probe.txt": f"0 {ROW_BY_ROW}\n0.5{' 0' * 16}\n1 {ROW_BY_ROW}\n",
}
