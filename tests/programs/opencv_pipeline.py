"""Usage: opencv_pipeline.py WIDTH HEIGHT FRAMES

Converts, resizes and warps pictures with OpenCV's OpenCL kernels, and prints a checksum.
"""

import hashlib
import sys

import cv2
import numpy as np

width, height, frames = map(int, sys.argv[1:])
if not cv2.ocl.useOpenCL():
    sys.exit("OpenCV finds no OpenCL device")

picture = cv2.UMat(np.random.default_rng(1).integers(0, 256, (height, width, 3), np.uint8))
smaller = (width * 2 // 3, height * 2 // 3)
turn = cv2.getRotationMatrix2D((width / 3, height / 3), 10, 1)

for _ in range(frames):
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
    result = cv2.warpAffine(cv2.resize(grey, smaller), turn, smaller).get()

print(hashlib.md5(result).hexdigest())
