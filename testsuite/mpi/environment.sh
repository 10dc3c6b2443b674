# shellcheck shell=bash
# Lets Open MPI run as root, with more ranks than processors, and without looking for a network.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_btl=self,vader
export OMPI_MCA_pml=ob1 OMPI_MCA_rmaps_base_oversubscribe=1
