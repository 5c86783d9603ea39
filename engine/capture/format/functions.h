// Every function of a driver's dispatch table, once: forwarding, recording and decoding all follow from this.
//
// A row has the function, its handler in the recorder, and a name for each parameter, or "-" where the value
// is not recorded. A capture holds the names that it was made with, so rows may change freely.
#pragma once

// clang-format off
#define CLSCOPE_OPENCL_FUNCTIONS(ROW) \
  ROW(clGetPlatformIDs, pass, "room - -") \
  ROW(clGetPlatformInfo, pass, "platform query - - -") \
  ROW(clGetDeviceIDs, list_devices, "platform type room - -") \
  ROW(clGetDeviceInfo, pass, "device query - - -") \
  ROW(clCreateContext, create_context, "- devices - - - -") \
  ROW(clCreateContextFromType, create_context_from_type, "- type - - -") \
  ROW(clRetainContext, pass, "context") \
  ROW(clReleaseContext, release_context, "context") \
  ROW(clGetContextInfo, context_info, "context query - - -") \
  ROW(clCreateCommandQueue, create_queue, "context device flags -") \
  ROW(clRetainCommandQueue, pass, "queue") \
  ROW(clReleaseCommandQueue, release_queue, "queue") \
  ROW(clGetCommandQueueInfo, queue_info, "queue query - - -") \
  ROW(clSetCommandQueueProperty, pass, "queue flags enable -") \
  ROW(clCreateBuffer, create_memory, "context flags bytes - -") \
  ROW(clCreateImage2D, create_memory, "context flags - width height - - -") \
  ROW(clCreateImage3D, create_memory, "context flags - width height depth - - - -") \
  ROW(clRetainMemObject, retain_memory, "memory") \
  ROW(clReleaseMemObject, release_memory, "memory") \
  ROW(clGetSupportedImageFormats, pass, "context flags type - - -") \
  ROW(clGetMemObjectInfo, object_info, "memory query - - -") \
  ROW(clGetImageInfo, pass, "memory query - - -") \
  ROW(clCreateSampler, create_sampler, "context normalized addressing filter -") \
  ROW(clRetainSampler, retain_sampler, "sampler") \
  ROW(clReleaseSampler, release_sampler, "sampler") \
  ROW(clGetSamplerInfo, pass, "sampler query - - -") \
  ROW(clCreateProgramWithSource, create_from_source, "context strings - - -") \
  ROW(clCreateProgramWithBinary, create_from_binary, "context devices - - - - -") \
  ROW(clRetainProgram, retain_program, "program") \
  ROW(clReleaseProgram, release_program, "program") \
  ROW(clBuildProgram, build_program, "program devices - - - -") \
  ROW(clUnloadCompiler, pass, "") \
  ROW(clGetProgramInfo, program_info, "program query - - -") \
  ROW(clGetProgramBuildInfo, build_info, "program device query - - -") \
  ROW(clCreateKernel, create_kernel, "program - -") \
  ROW(clCreateKernelsInProgram, create_all_kernels, "program room - -") \
  ROW(clRetainKernel, retain_kernel, "kernel") \
  ROW(clReleaseKernel, release_kernel, "kernel") \
  ROW(clSetKernelArg, set_argument, "kernel index bytes -") \
  ROW(clGetKernelInfo, kernel_info, "kernel query - - -") \
  ROW(clGetKernelWorkGroupInfo, pass, "kernel device query - - -") \
  ROW(clWaitForEvents, wait_for_events, "events -") \
  ROW(clGetEventInfo, event_info, "event query - - -") \
  ROW(clRetainEvent, pass, "event") \
  ROW(clReleaseEvent, pass, "event") \
  ROW(clGetEventProfilingInfo, profiling_info, "event query - - -") \
  ROW(clFlush, pass, "queue") \
  ROW(clFinish, finish, "queue") \
  ROW(clEnqueueReadBuffer, read_buffer, "queue memory blocking offset bytes - waits - -") \
  ROW(clEnqueueWriteBuffer, write_buffer, "queue memory blocking offset bytes - waits - -") \
  ROW(clEnqueueCopyBuffer, copy_buffer, "queue source target source_offset target_offset bytes waits - -") \
  ROW(clEnqueueReadImage, read_image, "queue memory blocking - - - - - waits - -") \
  ROW(clEnqueueWriteImage, write_image, "queue memory blocking - - - - - waits - -") \
  ROW(clEnqueueCopyImage, copy_image, "queue source target - - - waits - -") \
  ROW(clEnqueueCopyImageToBuffer, copy_image_to_buffer, "queue source target - - target_offset waits - -") \
  ROW(clEnqueueCopyBufferToImage, copy_buffer_to_image, "queue source target source_offset - - waits - -") \
  ROW(clEnqueueMapBuffer, map_buffer, "queue memory blocking flags offset bytes waits - - -") \
  ROW(clEnqueueMapImage, map_image, "queue memory blocking flags - - - - waits - - -") \
  ROW(clEnqueueUnmapMemObject, unmap_memory, "queue memory - waits - -") \
  ROW(clEnqueueNDRangeKernel, launch_range, "queue kernel dimensions - - - waits - -") \
  ROW(clEnqueueTask, launch_task, "queue kernel waits - -") \
  ROW(clEnqueueNativeKernel, enqueue, "queue - - bytes buffers - - waits - -") \
  ROW(clEnqueueMarker, enqueue_marker, "queue -") \
  ROW(clEnqueueWaitForEvents, enqueue_wait, "queue waits -") \
  ROW(clEnqueueBarrier, pass, "queue") \
  ROW(clGetExtensionFunctionAddress, find_extension, "-") \
  ROW(clCreateFromGLBuffer, create_memory, "context flags gl_buffer -") \
  ROW(clCreateFromGLTexture2D, create_memory, "context flags - level gl_texture -") \
  ROW(clCreateFromGLTexture3D, create_memory, "context flags - level gl_texture -") \
  ROW(clCreateFromGLRenderbuffer, create_memory, "context flags gl_buffer -") \
  ROW(clGetGLObjectInfo, pass, "memory - -") \
  ROW(clGetGLTextureInfo, pass, "memory query - - -") \
  ROW(clEnqueueAcquireGLObjects, enqueue, "queue objects - waits - -") \
  ROW(clEnqueueReleaseGLObjects, enqueue, "queue objects - waits - -") \
  ROW(clGetGLContextInfoKHR, pass, "- query - - -") \
  ROW(clSetEventCallback, pass, "event state - -") \
  ROW(clCreateSubBuffer, create_memory, "memory flags - - -") \
  ROW(clSetMemObjectDestructorCallback, pass, "memory - -") \
  ROW(clCreateUserEvent, create_user_event, "context -") \
  ROW(clSetUserEventStatus, set_user_event, "event -") \
  ROW(clEnqueueReadBufferRect, read_rectangle, "queue memory blocking - - - - - - - - waits - -") \
  ROW(clEnqueueWriteBufferRect, write_rectangle, "queue memory blocking - - - - - - - - waits - -") \
  ROW(clEnqueueCopyBufferRect, copy_rectangle, "queue source target - - - - - - - waits - -") \
  ROW(clCreateSubDevicesEXT, pass, "device - room - -") \
  ROW(clRetainDeviceEXT, pass, "device") \
  ROW(clReleaseDeviceEXT, pass, "device") \
  ROW(clCreateEventFromGLsyncKHR, pass, "context - -") \
  ROW(clCreateSubDevices, pass, "device - room - -") \
  ROW(clRetainDevice, pass, "device") \
  ROW(clReleaseDevice, pass, "device") \
  ROW(clCreateImage, create_memory, "context flags - - - -") \
  ROW(clCreateProgramWithBuiltInKernels, create_built_in, "context devices - - -") \
  ROW(clCompileProgram, compile_program, "program devices - - headers - - - -") \
  ROW(clLinkProgram, link_program, "context devices - - programs - - - -") \
  ROW(clUnloadPlatformCompiler, pass, "platform") \
  ROW(clGetKernelArgInfo, argument_info, "kernel index query - - -") \
  ROW(clEnqueueFillBuffer, fill_buffer, "queue memory - pattern_bytes offset bytes waits - -") \
  ROW(clEnqueueFillImage, fill_image, "queue memory - - - waits - -") \
  ROW(clEnqueueMigrateMemObjects, enqueue, "queue objects - flags waits - -") \
  ROW(clEnqueueMarkerWithWaitList, enqueue, "queue waits - -") \
  ROW(clEnqueueBarrierWithWaitList, enqueue, "queue waits - -") \
  ROW(clGetExtensionFunctionAddressForPlatform, find_platform_extension, "platform -") \
  ROW(clCreateFromGLTexture, create_memory, "context flags - level gl_texture -") \
  ROW(clCreateFromEGLImageKHR, create_memory, "context - - flags - -") \
  ROW(clEnqueueAcquireEGLObjectsKHR, enqueue, "queue objects - waits - -") \
  ROW(clEnqueueReleaseEGLObjectsKHR, enqueue, "queue objects - waits - -") \
  ROW(clCreateEventFromEGLSyncKHR, pass, "context - - -") \
  ROW(clCreateCommandQueueWithProperties, create_queue_with_properties, "context device - -") \
  ROW(clCreatePipe, create_memory, "context flags packet_bytes packets - -") \
  ROW(clGetPipeInfo, pass, "memory query - - -") \
  ROW(clSVMAlloc, allocate_svm, "context flags bytes alignment") \
  ROW(clSVMFree, free_svm, "context memory") \
  ROW(clEnqueueSVMFree, enqueue_free_svm, "queue pointers - - - waits - -") \
  ROW(clEnqueueSVMMemcpy, copy_svm, "queue blocking target source bytes waits - -") \
  ROW(clEnqueueSVMMemFill, fill_svm, "queue memory - pattern_bytes bytes waits - -") \
  ROW(clEnqueueSVMMap, map_svm, "queue blocking flags memory bytes waits - -") \
  ROW(clEnqueueSVMUnmap, unmap_svm, "queue memory waits - -") \
  ROW(clCreateSamplerWithProperties, create_sampler, "context - -") \
  ROW(clSetKernelArgSVMPointer, set_svm_argument, "kernel index memory") \
  ROW(clSetKernelExecInfo, set_execution_info, "kernel query bytes -") \
  ROW(clGetKernelSubGroupInfoKHR, pass, "kernel device query - - - - -") \
  ROW(clCloneKernel, clone_kernel, "kernel -") \
  ROW(clCreateProgramWithIL, create_from_il, "context - bytes -") \
  ROW(clEnqueueSVMMigrateMem, enqueue, "queue pointers - - flags waits - -") \
  ROW(clGetDeviceAndHostTimer, pass, "device - -") \
  ROW(clGetHostTimer, pass, "device -") \
  ROW(clGetKernelSubGroupInfo, pass, "kernel device query - - - - -") \
  ROW(clSetDefaultDeviceCommandQueue, pass, "context device queue") \
  ROW(clSetProgramReleaseCallback, pass, "program - -") \
  ROW(clSetProgramSpecializationConstant, set_constant, "program index bytes -") \
  ROW(clCreateBufferWithProperties, create_memory, "context - flags bytes - -") \
  ROW(clCreateImageWithProperties, create_memory, "context - flags - - - -") \
  ROW(clSetContextDestructorCallback, pass, "context - -")
// clang-format on

namespace clscope::capture {

// A function's id in a new capture. Those of extensions are taken as they are asked for.
#define CLSCOPE_ENUMERATOR(name, handler, parameters) name,
enum class FunctionId : unsigned { None, CLSCOPE_OPENCL_FUNCTIONS(CLSCOPE_ENUMERATOR) End };
#undef CLSCOPE_ENUMERATOR

}  // namespace clscope::capture
